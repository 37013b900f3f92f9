#pragma once

#include "scene/camera.h"

// A drag is measured in heights of the picture, with y down.
namespace lucida {

// Turns about the target, stopping short of the poles.
Camera orbited(Camera camera, vec2 drag);

// Turns about the camera's own position.
Camera lookedAround(Camera camera, vec2 drag);
// Along the level, whichever way it looks: to its right, up and forward, in scene units.
Camera walked(Camera camera, vec3 step);
// At eye height above a point of the floor, looking level the same way as before.
Camera standingOn(Camera camera, const Point& floor);
// From this side of its target, at the same distance.
Camera seenFrom(Camera camera, vec3 side);
// What lies at the target's depth follows the drag.
Camera panned(Camera camera, vec2 drag);

// Towards the target for positive steps. What was in focus stays so.
Camera dollied(Camera camera, float steps);

// Moves camera and target along its right, up and forward, in units of the distance between them.
Camera flown(Camera camera, vec3 step);

}  // namespace lucida
