#pragma once

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace lucida {

using glm::ivec2;
using glm::mat3;
using glm::mat4;
using glm::uvec2;
using glm::uvec3;
using glm::uvec4;
using glm::vec2;
using glm::vec3;
using glm::vec4;
using uint = std::uint32_t;

constexpr float pi = std::numbers::pi_v<float>;
constexpr float infinity = std::numeric_limits<float>::infinity();

inline float maxComponent(vec3 v) {
    return std::max({v.x, v.y, v.z});
}
inline float average(vec3 v) {
    return (v.x + v.y + v.z) / 3;
}
inline bool isFinite(vec3 v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}
inline vec3 transformPoint(const mat4& m, vec3 p) {
    return m * vec4(p, 1);
}

// In double precision, so that the square of a very short or long vector does not leave a float's range.
inline vec3 normalizeOrZero(glm::dvec3 v) {
    const double length = glm::length(v);
    return length > 0 && std::isfinite(length) ? vec3(v / length) : vec3(0);
}

// The front face's normal, twice as long as the triangle's area.
inline glm::dvec3 areaVector(glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
    return glm::cross(b - a, c - a);
}

inline float linearFromSrgb(float v) {
    return v <= 0.04045F ? v / 12.92F : std::pow((v + 0.055F) / 1.055F, 2.4F);
}
inline float srgbFromLinear(float v) {
    return v <= 0.0031308F ? v * 12.92F : 1.055F * std::pow(v, 1 / 2.4F) - 0.055F;
}
inline vec3 linearFromSrgb(vec3 c) {
    return {linearFromSrgb(c.r), linearFromSrgb(c.g), linearFromSrgb(c.b)};
}

}  // namespace lucida
