#include "scene/camera.h"

#include <glm/gtc/matrix_transform.hpp>

#include <utility>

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

Camera plainCamera(Camera camera, ivec2 filmSize) {
    if (const auto intrinsics = std::exchange(camera.intrinsics, {})) {
        const auto [fx, fy, cx, cy] = *intrinsics;
        const vec2 size = filmSize;
        camera.fov = glm::degrees(2 * std::atan(size.y / (2 * fy)));
        camera.pixelAspect = fy / fx;
        camera.shift = vec2(camera.shift) + vec2(1, -1) * ((size - 1.0F) / 2.0F - vec2(cx, cy)) / size.y;
    }
    camera.aperture = camera.lensRadius();
    camera.fStop.reset();
    const vec3 rise =
        glm::dot(camera.target - camera.position, normalizeOrZero(camera.up)) * normalizeOrZero(camera.up);
    constexpr float steepestSine = 0.99F;  // a camera that looks straight down has no upright film
    if (std::exchange(camera.level, false) && glm::length(rise) < steepestSine * camera.distance()) {
        camera.target = camera.target - rise;
        if (!camera.isWide()) camera.shift.y += glm::dot(rise, camera.axes()[1]) / (2 * camera.halfHeight());
    }
    return camera;
}

Camera turned(Camera camera, float degrees) {
    const mat4 turn = glm::rotate(mat4(1), glm::radians(degrees), normalizeOrZero(camera.up));
    camera.position = camera.target + mat3(turn) * (camera.position - camera.target);
    return camera;
}

Camera showingFilm(Camera camera, float filmAspect, float viewAspect) {
    const float slope = camera.halfSlope() * filmAspect / viewAspect;
    if (filmAspect <= viewAspect || camera.isWide()) return camera;
    camera.fov = std::min(2 * glm::degrees(std::atan(slope)), 179.0F);
    camera.shift = vec2(camera.shift) * viewAspect / filmAspect;
    return camera;
}

Camera backedOff(Camera camera, const Extent& bounds, float aspect) {
    if (bounds.empty()) return camera;
    constexpr float margin = 1.12F;
    const mat3 axes = camera.axes();
    const vec2 slope = vec2(aspect, 1) * camera.halfSlope() / margin;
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
