#pragma once

#include "core/gpu.h"
#include "core/image.h"

namespace lucida {

// The tables with which light/sky.glsl importance-samples an equirectangular environment map. Only the radiance above
// the map's mean is sampled; the rest is left to BSDF sampling.
struct SkyDistribution {
    Raster<float> density;            // the pdf of each cell, over the unit square of image coordinates
    std::vector<gpu::CdfStep> steps;  // the marginal CDF of the rows, then each row's conditional CDF
    float peak = 0;                   // the maximum of the pdf, per steradian
    float irradiance = 0;             // a rough estimate for the sampled part; 0 if the sky is uniform
};

// The tables take at most half of a device's `tableTexels`, of which OpenGL promises only 65,536.
SkyDistribution packSky(const Image& sky, size_t tableTexels = size_t{1} << 27);

}  // namespace lucida
