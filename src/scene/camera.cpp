#include "scene/camera.h"

#include <glm/gtc/matrix_transform.hpp>

#include <utility>

namespace lucida {
namespace {

// Whether the radial distortion turns back before this squared radius. Its model means nothing beyond that.
bool foldsWithin(double r2, double k1, double k2, double k3) {
    const auto fallsAt = [&](double s) {
        return s > 0 && s <= r2 && 1 + s * (3 * k1 + s * (5 * k2 + s * 7 * k3)) <= 0;
    };
    // That slope is a cubic in s, and so is least at the end or at its one local minimum.
    return fallsAt(r2) || fallsAt(-3 * k1 / (5 * k2 + std::sqrt(25 * k2 * k2 - 63 * k1 * k3)));
}

}  // namespace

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

// This is the inverse of cameraRay in transport/camera.glsl.
std::optional<glm::dvec2> pixelOf(const Camera& camera, ivec2 filmSize, glm::dvec3 offset) {
    const glm::dvec3 local = offset * glm::dmat3(camera.axes()) * glm::dvec3(1, -1, 1);
    const glm::dvec2 size = filmSize;
    glm::dvec2 place = local;
    if (camera.projection == Projection::Fisheye) {
        const double off = glm::length(place);
        place *= std::atan2(off, local.z) / std::max(off, 1e-300) / glm::radians(camera.fov / 2.0);
    } else if (camera.projection == Projection::Panorama) {
        place = {std::atan2(local.x, local.z) * size.x / size.y, 2 * std::atan2(local.y, std::hypot(local.x, local.z))};
        place /= std::numbers::pi;
    } else if (local.z <= 0) {
        return std::nullopt;
    } else if (camera.projection == Projection::Orthographic) {
        place /= camera.halfHeight();
    } else {
        const auto [k1, k2, p1, p2, k3] = camera.distortion.value_or(std::array<float, 5>());
        const glm::dvec2 tangential(p2, p1);
        place /= local.z;
        const double r2 = glm::dot(place, place);
        if (foldsWithin(r2, k1, k2, k3)) return std::nullopt;
        place = (1 + r2 * (k1 + r2 * (k2 + r2 * k3)) + 2 * glm::dot(tangential, place)) * place + r2 * tangential;
        place /= camera.halfSlope();
    }
    place = place / glm::dvec2(camera.pixelAspect, 1) - glm::dvec2(vec2(camera.shift)) * glm::dvec2(2, -2);
    return (place * size.y + size - 1.0) / 2.0;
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
