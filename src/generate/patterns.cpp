#include "generate/patterns.h"

#include "core/parallel.h"
#include "core/text.h"

namespace lucida {
namespace {

// Of a point of a lattice that repeats after `period`.
float randomAt(ivec2 point, ivec2 period, uint salt) {
    const uvec2 place = (point % period + period) % period;
    uint x = place.x * 0x9e3779b9U + place.y * 0x85ebca6bU + (salt + 1) * 0xc2b2ae35U;
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return static_cast<float>(x >> 8) / (1 << 24);
}

// Value noise about 0, with so many cells across the image and, in each further octave, twice as many.
float noise(vec2 uv, ivec2 cells, int octaves, uint salt = 0) {
    float sum = 0;
    for (int octave = 0; octave < octaves; ++octave, cells *= 2) {
        const ivec2 corner = glm::floor(uv * vec2(cells));
        const vec2 t = glm::smoothstep(0.0F, 1.0F, uv * vec2(cells) - vec2(corner));
        const auto at = [&](int x, int y) { return randomAt(corner + ivec2(x, y), cells, salt); };
        sum += std::ldexp(std::lerp(std::lerp(at(0, 0), at(1, 0), t.x), std::lerp(at(0, 1), at(1, 1), t.x), t.y) - 0.5F,
                          -octave);
    }
    return sum;
}

// Of the cells around scattered points (Worley 1996): the distance from a border, and a number for the cell.
vec2 cellular(vec2 uv, int cells) {
    const vec2 place = uv * static_cast<float>(cells);
    vec2 nearest(infinity);
    float number = 0;
    for (int i = 0; i < 9; ++i) {
        const ivec2 cell = ivec2(glm::floor(place)) + ivec2(i % 3, i / 3) - 1;
        const auto random = [&](uint salt) { return randomAt(cell, ivec2(cells), salt); };
        const float distance = glm::distance(place, vec2(cell) + vec2(random(1), random(2)));
        if (distance < nearest.x) number = random(3);
        nearest = {std::min(distance, nearest.x), std::clamp(distance, nearest.x, nearest.y)};
    }
    return {nearest.y - nearest.x, number};
}

// Each returns a brightness, which the material's colour tints.

float wood(vec2 uv) {
    const float ring = glm::fract(14 * uv.x + 3.5F * noise(uv, {3, 1}, 3) + 0.25F * noise(uv, {24, 3}, 2, 1));
    const float late = glm::smoothstep(0.35F, 0.92F, ring) * glm::smoothstep(1.0F, 0.92F, ring);
    return 0.82F - 0.36F * late + 0.22F * noise(uv, {170, 6}, 2, 2) + 0.2F * noise(uv, {5, 1}, 2, 3);
}

float marble(vec2 uv) {
    const auto vein = [&](float phase, float width) { return std::exp(-std::abs(std::sin(pi * phase)) / width); };
    return 0.97F + 0.06F * noise(uv, {4, 4}, 5) - 0.6F * vein(uv.x + 2 * uv.y + 1.3F * noise(uv, {3, 3}, 7, 1), 0.08F) -
           0.3F * vein(3 * uv.x - uv.y + 2 * noise(uv, {4, 4}, 6, 2), 0.06F);
}

float granite(vec2 uv) {
    const float grain = cellular(uv + 0.012F * vec2(noise(uv, {60, 60}, 2, 4), noise(uv, {60, 60}, 2, 5)), 70).y;
    return grain < 0.2F ? 0.06F : 0.25F + 0.75F * grain * grain;
}

float terrazzo(vec2 uv) {
    const vec2 chip = cellular(uv, 16);
    return chip.x > 0.15F + 0.3F * glm::fract(37 * chip.y) ? 0.08F + 0.7F * chip.y * chip.y : 0.95F;
}

float concrete(vec2 uv) {
    return 0.8F + 0.16F * noise(uv, {5, 5}, 7) - 0.5F * glm::smoothstep(0.5F, 0.62F, noise(uv, {70, 70}, 2, 1));
}

float leather(vec2 uv) {
    return 0.2F + 0.7F * glm::smoothstep(0.0F, 0.35F, cellular(uv, 28).x) + 0.1F * noise(uv, {64, 64}, 2);
}

// A thread goes over `run` others, and then under as many.
float woven(vec2 uv, int run) {
    const vec2 place = uv * 16.0F;
    const ivec2 thread = place;
    const bool isWarp = (thread.x + thread.y) / run % 2 == 0;
    const float across = std::sin(pi * glm::fract(isWarp ? place.x : place.y));
    const float along = (static_cast<float>((thread.x + thread.y) % run) + glm::fract(isWarp ? place.y : place.x)) /
                        static_cast<float>(run);
    return (isWarp || run == 1 ? 1 : 0.55F) * (0.3F + 0.65F * std::sqrt(std::abs(across * std::sin(pi * along)))) +
           0.15F * noise(uv, isWarp ? ivec2(128, 8) : ivec2(8, 128), 1);
}

const std::map<std::string_view, float (*)(vec2)> patterns{
    {"brushed",
     [](vec2 uv) {
         return 0.75F + 0.4F * noise(uv, {2, 128}, 3);
     }},
    {"concrete", concrete},
    {"glow", [](vec2 uv) { return std::pow(glm::smoothstep(0.5F, 0.0F, glm::length(uv - 0.5F)), 2.0F); }},
    {"gradient", [](vec2 uv) { return (1 - uv.y) * (1 - uv.y); }},
    {"grain",
     [](vec2 uv) {
         return 0.8F + 0.3F * noise(uv, {3, 64}, 2) + 0.35F * noise(uv, {6, 256}, 1);
     }},
    {"stipple",
     [](vec2 uv) {
         return 0.5F + 0.7F * noise(uv, {128, 128}, 2);
     }},
    {"strip", [](vec2 uv) { return std::pow(glm::smoothstep(0.5F, 0.0F, std::abs(uv.x - 0.5F)), 2.0F); }},
    {"granite", granite},
    {"leather", leather},
    {"marble", marble},
    {"terrazzo", terrazzo},
    {"twill", [](vec2 uv) { return woven(uv, 2); }},
    {"weave", [](vec2 uv) { return woven(uv, 1); }},
    {"wood", wood},
};

}  // namespace

std::vector<std::string_view> patternNames() {
    return keysOf(patterns);
}

ByteImage makePattern(std::string_view name) {
    constexpr int side = 1024;
    const auto brightnessAt = patterns.at(name);
    ByteImage image(side, side);
    parallelFor(side, [&](size_t row) {
        const auto y = static_cast<int>(row);
        for (int x = 0; x < side; ++x) {
            const float brightness = std::clamp(brightnessAt((vec2(x, y) + 0.5F) / float{side}), 0.0F, 1.0F);
            image.at(x, y) = vec4(vec3(255 * srgbFromLinear(brightness) + 0.5F), 255);
        }
    });
    return image;
}

}  // namespace lucida
