#pragma once

#include "core/vectors.h"

namespace lucida {

// Linear Rec. 709 for a luminance of 1. What lies outside the gamut is cut off.
inline vec3 colorOfChromaticity(vec2 xy) {
    const mat3 fromXyz(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560,
                       1.0572252);
    const vec3 color = glm::max(fromXyz * vec3(xy.x, xy.y, 1 - xy.x - xy.y), 0.0F);
    return color / glm::dot(color, vec3(0.2126729F, 0.7151522F, 0.0721750F));
}

// By Krystek's (1985) approximation of the Planckian locus.
inline vec3 blackBodyColor(float kelvin) {
    const double t = kelvin;
    const double u =
        (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) / (1 + t * (8.42420235e-4 + t * 7.08145163e-7));
    const double v =
        (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) / (1 + t * (-2.89741816e-5 + t * 1.61456053e-7));
    return colorOfChromaticity(glm::dvec2(3 * u, 2 * v) / (2 * u - 8 * v + 4));
}

}  // namespace lucida
