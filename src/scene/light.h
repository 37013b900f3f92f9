#pragma once

#include "core/point.h"
#include "scene/material.h"

namespace lucida {

enum class LightType { Point, Spot, Sun };

struct Light {
    LightType type = LightType::Point;
    Point position;
    vec3 direction{0, -1, 0};
    Color color{1};
    float intensity = 1;
    float radius = 0;
    float innerAngle = 0;
    float outerAngle = 45;
    float angle = 0;
    bool hidden = false;

    Light transformed(const glm::dmat4& transform) const {
        Light moved = *this;
        moved.position = position.transformed(transform);
        moved.direction = normalizeOrZero(mat3(transform) * direction);
        return moved;
    }

    bool operator==(const Light&) const = default;
};

}  // namespace lucida
