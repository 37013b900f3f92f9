#pragma once

#include "core/gpu.h"
#include "core/image.h"

namespace lucida {

// The tables with which light/sky.glsl samples an equirectangular image.
struct SkyDistribution {
    Raster<float> density;
    std::vector<gpu::CdfStep> steps;
    float peak = 0;        // of the density, per steradian
    float irradiance = 0;  // roughly, from the part that is sampled; 0 if material sampling covers all of it
};

SkyDistribution packSky(const Image& sky);

}  // namespace lucida
