#pragma once

#include "core/point.h"
#include "scene/black_body.h"
#include "scene/material.h"

namespace lucida {

enum class LightType { Point, Spot, Sun, Area };
enum class AreaLightShape { Rectangle, Disc };

using NameList = std::vector<std::string>;

// In candela. With it, the half floats that the device keeps reach from a night light to a searchlight.
constexpr float profileUnit = 64;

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
    bool visible = true;
    std::optional<Point> target;
    Pair size{1};
    AreaLightShape shape = AreaLightShape::Rectangle;
    vec3 up{0, 1, 0};
    std::string name;
    std::optional<float> kelvin;
    std::string profile;  // an IES file
    std::string map;
    // The map; or the profile in units of profileUnit, with its angle from the nadir down the rows and its planes along
    // them.
    std::shared_ptr<const TextureImage> image;
    NameList only;
    NameList except;
    std::string group;

    // Its colour times its intensity.
    vec3 strength() const {
        return vec3(color) * intensity * (kelvin ? blackBodyColor(*kelvin) : vec3(1)) *
               (profile.empty() ? 1 : profileUnit);
    }

    // The way that its light travels.
    vec3 aim() const { return normalizeOrZero(target ? *target - position : direction); }

    Light transformed(const glm::dmat4& transform) const {
        Light moved = *this;
        moved.position = position.transformed(transform);
        moved.direction = normalizeOrZero(mat3(transform) * (target ? aim() : direction));
        moved.target.reset();
        if (type == LightType::Area || image) moved.up = normalizeOrZero(mat3(transform) * up);
        return moved;
    }

    bool operator==(const Light&) const = default;
};

}  // namespace lucida
