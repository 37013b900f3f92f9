#pragma once

#include "scene/camera.h"

namespace lucida {

// The f-number stays, as it does on a zoom lens.
Camera withFocalLength(Camera camera, float millimetres);
// Of a full-frame camera with the same view, if the scene is in metres: the f-number is this over the lens radius.
float halfFocalLength(const Camera& camera);

// The depths between which the blur stays within a pixel, kept thick enough to see and thin enough to read as a plane.
vec2 sharpDepths(const Camera& camera, int rows);

}  // namespace lucida
