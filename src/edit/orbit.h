#pragma once

#include "scene/camera.h"

// A drag is measured in heights of the picture, with y down.
namespace lucida {

// Turns about the target, stopping short of the poles.
Camera orbited(Camera camera, vec2 drag);

// What lies at the target's depth follows the drag.
Camera panned(Camera camera, vec2 drag);

// Towards the target for positive steps. What was in focus stays so.
Camera dollied(Camera camera, float steps);

// Moves camera and target along its right, up and forward, in units of the distance between them.
Camera flown(Camera camera, vec3 step);

}  // namespace lucida
