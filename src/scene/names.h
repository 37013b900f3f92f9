#pragma once

#include <array>
#include <string_view>

#include "scene/scene.h"

// How files and the panel spell the values of each enumeration, in order.
namespace lucida {

template <class... Words>
constexpr std::array<std::string_view, sizeof...(Words)> spelt(Words... words) {
    return {words...};
}

template <class Enum>
inline constexpr auto namesOf = nullptr;

template <>
inline constexpr auto namesOf<Projection> = spelt("perspective", "orthographic", "fisheye", "panorama");
template <>
inline constexpr auto namesOf<Filter> = spelt("box", "blackman-harris");
template <>
inline constexpr auto namesOf<Tonemap> = spelt("agx", "aces", "neutral", "reinhard", "none");
template <>
inline constexpr auto namesOf<Sampling> = spelt("mis", "bsdf", "uniform");
template <>
inline constexpr auto namesOf<Fresnel> = spelt("exact", "schlick");
template <>
inline constexpr auto namesOf<AlphaMode> = spelt("opaque", "mask", "blend");
template <>
inline constexpr auto namesOf<UpAxis> = spelt("y", "z");
template <>
inline constexpr auto namesOf<Background> = spelt("sky", "color", "transparent", "solid");
template <>
inline constexpr auto namesOf<MapProjection> = spelt("uv", "box", "planar", "cylindrical", "spherical");
template <>
inline constexpr auto namesOf<LabelProjection> = spelt("planar", "cylindrical");
template <>
inline constexpr auto namesOf<AreaLightShape> = spelt("rectangle", "disc");
template <>
inline constexpr auto namesOf<Denoiser> = spelt("none", "builtin", "oidn", "best");
template <>
inline constexpr auto namesOf<MaterialType> = spelt("diffuse", "phong", "mirror", "glass", "pbr", "medium");
template <>
inline constexpr auto namesOf<LightType> = spelt("point", "spot", "sun", "area");
template <>
inline constexpr auto namesOf<Shape> = spelt("sphere", "plane", "quad", "box", "triangle");  // a `file` implies a model

template <class Enum>
std::string_view nameOf(Enum value) {
    return namesOf<Enum>[static_cast<size_t>(value)];
}

}  // namespace lucida
