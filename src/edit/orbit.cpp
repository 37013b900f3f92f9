#include "edit/orbit.h"

#include <glm/gtc/quaternion.hpp>

#include "core/input_limits.h"

namespace lucida {

Camera orbited(Camera camera, vec2 drag) {
    if (drag == vec2(0)) return camera;
    constexpr float nearestToPole = 0.01F;
    const mat3 axes = camera.axes();
    const vec3 up = normalizeOrZero(camera.up);
    const float polar = std::acos(std::clamp(-glm::dot(axes[2], up), -1.0F, 1.0F));
    const float tilt = std::clamp(polar - pi * drag.y, nearestToPole, pi - nearestToPole) - polar;
    const glm::quat turn = glm::angleAxis(-pi * drag.x, up) * glm::angleAxis(tilt, axes[0]);
    camera.position = camera.target + turn * (camera.position - camera.target);
    return camera;
}

Camera lookedAround(Camera camera, vec2 drag) {
    const Camera turned = orbited(camera, -drag * camera.halfSlope() * 2.0F / pi);  // the picture follows the pointer
    if (drag != vec2(0)) camera.target = camera.position + (turned.target - turned.position);
    return camera;
}

Camera walked(Camera camera, vec3 step) {
    const vec3 right = camera.axes()[0];
    const vec3 up = normalizeOrZero(camera.up);
    const vec3 shift = mat3(right, up, glm::cross(up, right)) * step;
    camera.position += shift;
    camera.target += shift;
    return camera;
}

Camera standingOn(Camera camera, const Point& floor) {
    constexpr float eyeHeight = 1.6F;
    constexpr float lookingDistance = 3;
    const vec3 ahead = glm::cross(normalizeOrZero(camera.up), camera.axes()[0]);
    camera.position = floor + eyeHeight * normalizeOrZero(camera.up);
    camera.target = camera.position + lookingDistance * ahead;
    return camera;
}

Camera seenFrom(Camera camera, vec3 side) {
    camera.position = camera.target + glm::normalize(side) * camera.distance();
    camera.up = {0, 1, 0};
    return camera;
}

Camera panned(Camera camera, vec2 drag) {
    const vec3 shift = camera.axes() * vec3(-drag.x, drag.y, 0) * (2 * camera.halfHeight());
    camera.position += shift;
    camera.target += shift;
    return camera;
}

Camera dollied(Camera camera, float steps) {
    const float before = camera.distance();
    const float nearest = 1e-5F * std::min<float>(glm::length(vec3(camera.target)), Point::nearby) +
                          1e-9F;  // floats can still tell the direction
    const float after = std::clamp(before * std::pow(0.88F, steps), std::min(nearest, before), limits::coordinate / 4);
    camera.position = camera.target + (camera.position - camera.target) * (after / before);
    if (camera.focusDistance) camera.focusDistance = std::max(*camera.focusDistance + after - before, 0.01F * after);
    return camera;
}

Camera flown(Camera camera, vec3 step) {
    const vec3 shift = camera.axes() * step * camera.distance();
    camera.position += shift;
    camera.target += shift;
    return camera;
}

}  // namespace lucida
