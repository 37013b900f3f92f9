#pragma once

#include "scene/scene.h"

// A studio scene has a product, and around it a set: floors, sweeps, cards and lamps.
namespace lucida {

constexpr std::string_view sweepFile = "builtin:sweep";

// The set is the catchers, the planes, the built-in sweep, quads that emit, lie level or are hidden from the camera,
// and walls and lamps that stand apart from all else. Without a product, these are the bounds of what the camera looks
// at.
Extent productBounds(const Scene& scene);
// Turns the product about the vertical through `pivot`.
void spinProduct(Scene& scene, const Point& pivot, float degrees);

}  // namespace lucida
