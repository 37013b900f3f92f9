#pragma once

#include "core/vectors.h"

namespace lucida {

// An axis-aligned box; empty until it has grown.
struct Bounds {
    vec3 min{infinity};
    vec3 max{-infinity};

    void grow(vec3 point) { grow(Bounds{point, point}); }
    void grow(const Bounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }

    bool empty() const { return min.x > max.x; }
    vec3 size() const { return max - min; }
    vec3 center() const { return 0.5F * (min + max); }
    float radius() const { return 0.5F * glm::length(size()); }
    float halfArea() const {
        const vec3 d = size();
        return d.x * d.y + d.y * d.z + d.z * d.x;
    }
    // Bits 0, 1 and 2 of `index` choose the high x, y and z.
    vec3 corner(int index) const {
        return {(index & 1) != 0 ? max.x : min.x, (index & 2) != 0 ? max.y : min.y, (index & 4) != 0 ? max.z : min.z};
    }
    Bounds intersection(const Bounds& other) const {
        const Bounds both{glm::max(min, other.min), glm::min(max, other.max)};
        return both.min.x <= both.max.x && both.min.y <= both.max.y && both.min.z <= both.max.z ? both : Bounds();
    }
    Bounds transformed(const mat4& transform) const {
        Bounds result;
        for (int i = 0; i < 8 && !empty(); ++i) result.grow(transformPoint(transform, corner(i)));
        return result;
    }

    bool operator==(const Bounds&) const = default;
};

}  // namespace lucida
