#pragma once

#include "io/json.h"
#include "scene/layout.h"

// What a file leaves open is derived from the scene's content.
namespace lucida {

// How much of a camera is derived from the scene's bounds.
enum class Framing { None, Partial, Whole };

// `keys` are the camera's in the file. A bare model that has a camera of its own is seen through that.
Framing framingOf(const Scene& scene, const JsonNode& keys, bool isBareModel);
Camera readCamera(const Scene& scene, const JsonNode& keys, bool isBareModel);

// The exposure of a bare model, whose lights may have any strength.
float meteredExposure(const Scene& scene);

}  // namespace lucida
