#pragma once

#include "io/json.h"
#include "io/scene/assets.h"
#include "scene/layout.h"

// What a file leaves open is derived from the scene's content.
namespace lucida {

// Changes the camera by the keys that are there.
Camera readCameraKeys(const JsonNode& keys, Camera camera);

// How much of a camera is derived from the scene's bounds.
enum class Framing { None, Partial, Whole };

// `keys` are the camera's in the file. A bare model that has a camera of its own is seen through that.
Framing framingOf(const Scene& scene, const JsonNode& keys, bool isBareModel);
Camera readCamera(const Scene& scene, const JsonNode& keys, bool isBareModel);

// Makes a bare model's dome light its sky. `keys` are those that were given for the sky, and they win.
void takeDome(Scene& scene, const JsonNode& keys, Assets& assets);

// The exposure of a bare model, whose lights may have any strength.
float meteredExposure(const Scene& scene);

}  // namespace lucida
