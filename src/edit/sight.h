#pragma once

#include "scene/camera.h"

namespace lucida {

// Between the scene and a picture of it, whose positions run from (0, 0) at the top left to `size`.
struct Sight {
    Camera camera;  // a plainCamera
    vec2 size{1};

    // Where the view axis meets the picture.
    vec2 middle() const { return size / 2.0F + vec2(-camera.shift.x, camera.shift.y) * size.y; }
    float depthOf(const Point& point) const { return glm::dot(point - camera.position, camera.axes()[2]); }
    // The length that one unit of the picture covers there.
    float unitAt(float depth) const {
        return 2 * camera.halfHeight() / size.y *
               (camera.projection == Projection::Perspective ? depth / camera.distance() : 1);
    }
    // What lies behind the camera lands far out on its own side.
    vec2 project(const Point& point) const {
        const vec3 local = (point - camera.position) * camera.axes();
        return middle() + vec2(local.x, -local.y) / unitAt(std::max(local.z, 0.01F * camera.distance()));
    }
    vec3 shiftOf(vec2 drag, float depth) const { return camera.axes() * vec3(drag.x, -drag.y, 0) * unitAt(depth); }
    Point pointAt(vec2 position, float depth) const {
        return camera.position + (depth * camera.axes()[2] + shiftOf(position - middle(), depth));
    }
    vec3 towards(const Point& point) const {
        return camera.projection == Projection::Perspective ? normalizeOrZero(point - camera.position)
                                                            : camera.axes()[2];
    }
};

}  // namespace lucida
