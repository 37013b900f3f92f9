#pragma once

#include "scene/scene.h"

// A studio scene has a product, and around it a set: floors, sweeps, cards and lamps.
namespace lucida {

constexpr std::string_view sweepFile = "builtin:sweep";

// Whether it is a catcher, a plane, the built-in sweep, or a quad that emits, lies level or is hidden from the camera.
bool isOfSet(const Scene& scene, const Object& object);
// Of all that is not of the set; or, without any, of what the camera looks at.
Extent productBounds(const Scene& scene);
// Turns all that is not of the set about the vertical through `pivot`.
void spinProduct(Scene& scene, const Point& pivot, float degrees);

}  // namespace lucida
