#include "scene/camera.h"

#include <glm/gtc/matrix_transform.hpp>

namespace lucida {

mat3 axesLookingAlong(vec3 forward, vec3 up) {
    vec3 right = glm::cross(forward, normalizeOrZero(up));
    if (glm::length(right) < 1e-6F) {  // looking along `up`, as in a plan view
        right =
            std::abs(forward.y) > 0.5F ? glm::cross(forward, vec3(0, 0, forward.y)) : glm::cross(forward, {0, 1, 0});
    }
    right = glm::normalize(right);
    return {right, glm::cross(right, forward), forward};
}

Camera Camera::transformed(const glm::dmat4& transform) const {
    Camera moved = *this;
    moved.position = position.transformed(transform);
    moved.target = target.transformed(transform);
    moved.up = normalizeOrZero(mat3(transform) * up);
    return moved;
}

Camera turned(Camera camera, float degrees) {
    const mat4 turn = glm::rotate(mat4(1), glm::radians(degrees), normalizeOrZero(camera.up));
    camera.position = camera.target + mat3(turn) * (camera.position - camera.target);
    return camera;
}

Camera showingFilm(Camera camera, float filmAspect, float viewAspect) {
    const float slope = std::tan(glm::radians(camera.fov) / 2) * filmAspect / viewAspect;
    if (filmAspect > viewAspect) camera.fov = std::min(2 * glm::degrees(std::atan(slope)), 179.0F);
    return camera;
}

Camera backedOff(Camera camera, const Extent& bounds, float aspect) {
    if (bounds.empty()) return camera;
    constexpr float margin = 1.12F;
    const mat3 axes = camera.axes();
    const vec2 slope = vec2(aspect, 1) * std::tan(glm::radians(camera.fov) / 2) / margin;
    float distance = 0;
    for (int i = 0; i < 8; ++i) {
        const vec3 corner = bounds.from(camera.target).corner(i) * axes;
        const float needed = std::max(std::abs(corner.x) / slope.x, std::abs(corner.y) / slope.y);
        distance = std::max({distance, needed, needed - corner.z});
    }
    const Point position = camera.target - axes[2] * distance;
    if (position != camera.target) camera.position = position;
    return camera;
}

Camera framed(Camera camera, const Extent& bounds, float aspect) {
    if (bounds.empty()) return camera;
    // The temporary position must be far enough from the target for the view direction to survive rounding.
    const float reach = bounds.radius() + glm::length(vec3(bounds.center())) + camera.distance();
    camera.position = bounds.center() - camera.axes()[2] * reach;
    camera.target = bounds.center();
    return backedOff(camera, bounds, aspect);
}

}  // namespace lucida
