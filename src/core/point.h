#pragma once

#include "core/bounds.h"

namespace lucida {

// A place in the scene. Buildings and scans lie millions of units out, which takes doubles. Near the origin a
// coordinate is rounded to a float, which is all that is rendered, so that it reads well in a file.
struct Point : glm::dvec3 {
    static constexpr double nearby = 4096;

    Point() : glm::dvec3(0) {}
    Point(double alongX, double alongY, double alongZ) : glm::dvec3(kept(alongX), kept(alongY), kept(alongZ)) {}
    Point(glm::dvec3 place) : Point(place.x, place.y, place.z) {}
    Point(vec3 place) : glm::dvec3(place) {}

    const glm::dvec3& exact() const { return *this; }
    Point operator+(vec3 offset) const { return exact() + glm::dvec3(offset); }
    Point operator-(vec3 offset) const { return exact() - glm::dvec3(offset); }
    vec3 operator-(const Point& from) const { return exact() - from.exact(); }
    Point& operator+=(vec3 offset) { return *this = *this + offset; }
    bool operator==(const Point& other) const { return exact() == other.exact(); }
    bool operator==(vec3 other) const { return exact() == glm::dvec3(other); }

    Point transformed(const glm::dmat4& transform) const { return glm::dvec3(transform * glm::dvec4(exact(), 1)); }

private:
    static double kept(double value) { return std::abs(value) < nearby ? static_cast<float>(value) : value; }
};

// Bounds between Points.
struct Extent {
    Point min = vec3(infinity);
    Point max = vec3(-infinity);

    static Extent of(const Bounds& bounds, const Point& origin = {}) {
        return {origin + bounds.min, origin + bounds.max};
    }
    void grow(const Extent& other) {
        *this = {glm::min(min.exact(), other.min.exact()), glm::max(max.exact(), other.max.exact())};
    }
    bool empty() const { return min.x > max.x; }
    Point center() const { return 0.5 * (min.exact() + max.exact()); }
    float radius() const { return 0.5F * glm::length(max - min); }
    Bounds from(const Point& origin) const { return {min - origin, max - origin}; }

    bool operator==(const Extent&) const = default;
};

}  // namespace lucida
