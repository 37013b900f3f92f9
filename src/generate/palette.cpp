#include "generate/palette.h"

namespace lucida {
namespace {

vec3 linearFromOklch(float lightness, float chroma, float degrees) {
    const vec3 lab(lightness, chroma * std::cos(glm::radians(degrees)), chroma * std::sin(glm::radians(degrees)));
    const vec3 root = lab * mat3(1, 0.3963378F, 0.2158038F, 1, -0.1055613F, -0.0638542F, 1, -0.0894842F, -1.2914855F);
    return root * root * root *
           mat3(4.0767417F, -3.3077116F, 0.2309699F, -1.2684380F, 2.6097574F, -0.3413194F, -0.0041961F, -0.7034186F,
                1.7076147F);
}

// Gives up chroma until a paint could have the colour.
Color paint(float lightness, float chroma, float degrees) {
    vec3 color = linearFromOklch(lightness, chroma, degrees);
    for (int i = 0; i < 40 && color != glm::clamp(color, 0.005F, 0.92F); ++i)
        color = linearFromOklch(lightness, chroma *= 0.93F, degrees);
    return glm::round(1000.0F * glm::clamp(color, 0.005F, 0.92F)) / 1000.0F;
}

}  // namespace

Palette Palette::random(Dice& dice) {
    constexpr float yellow = 95;
    // A dark yellow is mud, so ramps start away from it and lighten towards it.
    const float away = dice.among({-1.0F, -1.0F, 1.0F});
    const float deepHue = yellow + away * dice.between(away < 0 ? 60 : 85, 190);
    const float span = -away * std::min(dice.between(30, 150), std::abs(deepHue - yellow));
    const float chroma = dice.between(0.12F, 0.21F);
    Palette palette;
    for (size_t i = 0; i < palette.ramp.size(); ++i) {
        const float t = static_cast<float>(i) / (palette.ramp.size() - 1);
        palette.ramp[i] = paint(glm::mix(0.42F, 0.86F, t), chroma * (1 - 0.35F * t * t), deepHue + t * span);
    }
    const float opposite = deepHue + span / 2 + 180;
    const bool wouldBeMud = std::cos(glm::radians(opposite - 130)) > 0.8F;
    palette.accent = paint(0.72F, 0.19F, wouldBeMud ? 60 : opposite);
    palette.pale = paint(0.84F, dice.among({0.01F, 0.04F, 0.08F}), deepHue + span);
    palette.dark = paint(0.36F, 0.04F, deepHue);
    return palette;
}

}  // namespace lucida
