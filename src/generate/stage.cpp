#include "generate/stage.h"

#include <fmt/format.h>

namespace lucida {
namespace {

// Short numbers keep the file readable.
template <class T>
T rounded(T value) {
    return glm::round(1e4F * value) / 1e4F;
}

Color vivid(Color color) {
    return rounded(color / maxComponent(color));
}

Material paintOf(Color color, int finish) {
    if (finish == 0) return {.color = color};
    const float shine = finish == 1 ? 0.08F : 0.12F;
    return {.type = MaterialType::Phong,
            .color = rounded((1 - shine) * color),
            .specularColor = Color(shine),
            .exponent = finish == 1 ? 120.0F : 20000.0F};
}

}  // namespace

Stage::Stage(Scene& scene, Dice& sharedDice, const Palette& palette, float glow, float glowShare)
    : dice(sharedDice), scene_(scene), glowShare_(glowShare) {
    const int finish = dice.from(0, 2);
    for (size_t i = 0; i < palette.ramp.size(); ++i)
        scene.materials[fmt::format("paint-{}", i)] = paintOf(palette.ramp[i], finish);
    scene.materials["accent"] = paintOf(palette.accent, 2);
    scene.materials["mirror"] = {.type = MaterialType::Mirror,
                                 .color = dice.among<Color>({Color(0.92F), {1, 0.77F, 0.34F}, {0.95F, 0.64F, 0.54F}})};
    scene.materials["glass"] = defaultMaterial(MaterialType::Glass);
    scene.materials["lamp-0"] = {.color = Color(0), .emission = vivid(palette.accent), .emissionStrength = 2 * glow};
    scene.materials["lamp-1"] = {.color = Color(0), .emission = vivid(palette.ramp[4]), .emissionStrength = 2 * glow};
    scene.materials["glow"] = {.color = Color(0), .emission = Color(1), .emissionStrength = glow, .doubleSided = true};
    glowColors_ = {vivid(palette.ramp[0]), vivid(palette.ramp[3]), vivid(palette.accent)};
    if (dice.chance(0.3F)) glowColors_ = {Color(1, 0, 0), Color(0, 1, 0), Color(0, 0, 1)};
}

std::string Stage::paint(float tone) const {
    return fmt::format("paint-{}", std::clamp(static_cast<int>(5 * tone), 0, 4));
}

std::string Stage::any(float tone) {
    if (dice.chance(glowShare_)) return lamp();
    if (dice.chance(0.14F)) return dice.among({"accent", "mirror", "glass"});
    return paint(tone);
}

std::string Stage::jewel() {
    return dice.among({"mirror", "mirror", "glass", "glass", "accent"});
}

std::string Stage::lamp() {
    return dice.among({"lamp-0", "lamp-1"});
}

void Stage::sphere(vec3 center, float radius, const std::string& material) {
    scene_.objects.push_back({.material = material, .point = rounded(center), .radius = rounded(radius)});
}

void Stage::ball(vec2 place, float radius, const std::string& material) {
    sphere(above(place, radius), radius, material);
}

void Stage::triangle(const Triple& corners, const std::string& material) {
    scene_.objects.push_back({.shape = Shape::Triangle,
                              .material = material,
                              .vertices = {rounded(corners[0]), rounded(corners[1]), rounded(corners[2])}});
}

void Stage::glowingTriangle(const Triple& corners) {
    triangle(corners, "glow");
    scene_.objects.back().colors = glowColors_;
}

void Stage::pyramid(vec2 place, float radius, float height, int sides, float turn, const std::string& material) {
    constexpr float clearance = 0.002F;  // of the base from the ground, which it would otherwise fight with
    const auto corner = [&](int i) {
        const float angle = turn + 2 * pi * static_cast<float>(i % sides) / static_cast<float>(sides);
        return above(place + radius * onCircle(angle), clearance);
    };
    for (int i = 0; i < sides; ++i) {
        const Triple face{corner(i + 1), corner(i), above(place, height)};
        material.starts_with("lamp") ? glowingTriangle(face) : triangle(face, material);
    }
    for (int i = 2; i < sides && material == "glass"; ++i) triangle({corner(0), corner(i - 1), corner(i)}, material);
}

}  // namespace lucida
