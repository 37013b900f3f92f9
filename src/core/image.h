#pragma once

#include <glm/gtc/type_precision.hpp>

#include <vector>

#include "core/vectors.h"

namespace lucida {

// Rows run from the top.
template <class Pixel>
struct Raster {
    int width = 0;
    int height = 0;
    std::vector<Pixel> pixels;

    Raster() = default;
    Raster(int columns, int rows, Pixel fill = Pixel(0))
        : width(columns), height(rows), pixels(static_cast<size_t>(columns) * rows, fill) {}

    Pixel& at(int x, int y) { return pixels[static_cast<size_t>(y) * width + x]; }
    const Pixel& at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }

    bool operator==(const Raster&) const = default;
};

using Image = Raster<vec3>;             // linear Rec. 709
using ByteImage = Raster<glm::u8vec4>;  // as stored in a file: colours are sRGB, alpha is straight

// Makes an image smaller by averaging, which keeps its energy.
Image shrunk(const Image& image, int width, int height);

// Bilinear, with pixel centres at half-integers and the edges repeated.
vec3 sampleBilinear(const Image& image, vec2 position);

}  // namespace lucida
