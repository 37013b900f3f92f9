#include "scene/daylight.h"

#include "scene/light_groups.h"
#include "scene/sun_position.h"

namespace lucida {
namespace {

vec3 directionAt(vec2 degrees) {
    const vec2 angles = glm::radians(degrees);
    return {std::cos(angles.x) * std::sin(angles.y), std::sin(angles.x), -std::cos(angles.x) * std::cos(angles.y)};
}

// The weights here and in domeIlluminance come from scripts/fit_daylight.py.
vec3 sunIlluminance(float degrees, double turbidity) {
    constexpr std::array<std::array<double, 6>, 3> weights{
        {{11.71244, 0.07754, -0.00103, -0.10569, 0.02044, -0.00155},
         {11.62074, 0.01699, -0.00045, -0.11565, 0.02236, -0.0017},
         {11.55129, -0.15704, -0.00197, -0.10983, 0.02123, -0.00161}}};
    const double height = std::max(degrees, 0.0F);
    const double mass =
        1 / (std::sin(glm::radians(height)) + 0.50572 * std::pow(height + 6.07995, -1.6364));  // Kasten and Young 1989
    vec3 lux;
    for (int c = 0; c < 3; ++c) {
        const auto& w = weights[c];
        lux[c] = static_cast<float>(
            std::exp(w[0] + mass * (w[1] + mass * w[2] + turbidity * (w[3] + turbidity * (w[4] + turbidity * w[5])))));
    }
    return lux * glm::smoothstep(-0.3F, 0.3F, degrees);
}

// On level ground. In twilight it falls to a tenth for each 2.5 degrees that the sun sinks.
double domeIlluminance(float degrees, double turbidity) {
    constexpr std::array weights{7.62517, -0.82971,  0.38264,  3.55717, 11.26774, -8.24751,
                                 -2.1491, -15.93442, 15.79889, 0.46296, 6.52066,  -7.42797};
    const double root = std::sqrt(glm::radians(std::max(degrees, 0.0F)));
    double logarithm = 0;
    for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 3; ++j) logarithm += weights[3 * i + j] * std::pow(root, i) * std::pow(turbidity / 10, j);
    }
    return std::exp(logarithm) * std::pow(10.0, std::clamp(degrees, -16.0F, 0.0F) / 2.5);
}

// Perez's function for luminance and the chromaticities x and y, at these angles from the zenith and from the sun.
vec3 perez(float cosZenith, float fromSun, float t) {
    const vec3 a = t * vec3(0.1787, -0.0193, -0.0167) + vec3(-1.4630, -0.2592, -0.2608);
    const vec3 b = t * vec3(-0.3554, -0.0665, -0.0950) + vec3(0.4275, 0.0008, 0.0092);
    const vec3 c = t * vec3(-0.0227, -0.0004, -0.0079) + vec3(5.3251, 0.2125, 0.2102);
    const vec3 d = t * vec3(0.1206, -0.0641, -0.0441) + vec3(-2.5771, -0.8989, -1.6537);
    const vec3 e = t * vec3(-0.0670, -0.0033, -0.0109) + vec3(0.3703, 0.0452, 0.0529);
    return (1.0F + a * glm::exp(b / std::max(cosZenith, 0.01F))) *
           (1.0F + c * glm::exp(d * fromSun) + e * std::cos(fromSun) * std::cos(fromSun));
}

vec2 zenithChromaticity(float sunFromZenith, float t) {
    const vec4 powers = glm::pow(vec4(sunFromZenith + 1e-6F), vec4(3, 2, 1, 0));
    const vec4 x = t * t * vec4(0.00166, -0.00375, 0.00209, 0) + t * vec4(-0.02903, 0.06377, -0.03202, 0.00394) +
                   vec4(0.11693, -0.21196, 0.06052, 0.25886);
    const vec4 y = t * t * vec4(0.00275, -0.00610, 0.00317, 0) + t * vec4(-0.04214, 0.08970, -0.04153, 0.00516) +
                   vec4(0.15346, -0.26756, 0.06670, 0.26688);
    return {glm::dot(x, powers), glm::dot(y, powers)};
}

}  // namespace

Image daylightImage(const Sun& sun) {
    constexpr int rows = 128;
    constexpr float groundAlbedo = 0.3F;
    const vec2 angles = anglesOf(sun);
    const vec3 toSun = directionAt({std::max(angles.x, 0.0F), angles.y});
    const float sunFromZenith = std::acos(std::min(toSun.y, 1.0F));
    const vec3 zenith =
        vec3(1, zenithChromaticity(sunFromZenith, sun.turbidity)) / perez(1, sunFromZenith, sun.turbidity);
    Image image(2 * rows, rows);
    double illuminance = 0;
    vec3 onGround(0);
    for (int y = 0; y < rows / 2; ++y) {
        for (int x = 0; x < 2 * rows; ++x) {
            const vec2 place = (vec2(x, y) + 0.5F) * (180.0F / rows);
            const vec3 view = directionAt({90 - place.y, place.x - 90});
            const vec3 value =
                zenith * perez(view.y, std::acos(std::clamp(glm::dot(view, toSun), -1.0F, 1.0F)), sun.turbidity);
            const float projectedSolidAngle = view.y * std::sin(glm::radians(place.y)) * pi * pi / (rows * rows);
            image.at(x, y) = value.x * colorOfChromaticity({value.y, value.z});
            illuminance += value.x * projectedSolidAngle;
            onGround += image.at(x, y) * projectedSolidAngle;
        }
    }
    const auto scale = static_cast<float>(domeIlluminance(angles.x, sun.turbidity) / illuminance);
    const vec3 ground = groundAlbedo / pi * (scale * onGround + toSun.y * sunIlluminance(angles.x, sun.turbidity));
    for (size_t i = 0; i < image.pixels.size(); ++i)
        image.pixels[i] = 2 * i < image.pixels.size() ? scale * image.pixels[i] : ground;
    return image;
}

Light sunlightOf(const Sky& sky) {
    constexpr float discDegrees = 0.533F;
    const vec2 angles = anglesOf(*sky.sun);
    return {.type = LightType::Sun,
            .direction = -directionAt(angles - vec2(0, sky.rotation)),
            .color = sunIlluminance(angles.x, sky.sun->turbidity),
            .intensity = sky.emission,
            .angle = discDegrees,
            .group = std::string(skyGroup)};
}

}  // namespace lucida
