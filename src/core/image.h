#pragma once

#include <glm/gtc/type_precision.hpp>

#include <functional>
#include <map>
#include <string>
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

    ivec2 size() const { return {width, height}; }
    Pixel& at(int x, int y) { return pixels[static_cast<size_t>(y) * width + x]; }
    const Pixel& at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }

    bool operator==(const Raster&) const = default;
};

struct Region {
    ivec2 origin{0};
    ivec2 size{0};

    bool operator==(const Region&) const = default;
};

// Cuts a size into regions of at most `most`, row by row.
std::vector<Region> piecesOf(ivec2 size, ivec2 most);

// Copies a region of one raster to a place in another, through `convert`.
template <class From, class To, class Convert = std::identity>
void copyRegion(const Raster<From>& from, Region region, Raster<To>& to, ivec2 place, Convert convert = {}) {
    for (int y = 0; y < region.size.y; ++y) {
        const From* row = &from.at(region.origin.x, region.origin.y + y);
        std::transform(row, row + region.size.x, &to.at(place.x, place.y + y), convert);
    }
}

template <class Vector>
Raster<float> channelOf(const Raster<Vector>& image, int index) {
    Raster<float> channel(image.width, image.height);
    std::ranges::transform(image.pixels, channel.pixels.begin(), [&](const Vector& pixel) { return pixel[index]; });
    return channel;
}

inline void setChannel(Raster<vec4>& image, int index, const Raster<float>& channel) {
    for (size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i][index] = channel.pixels[i];
}

using Image = Raster<vec3>;                             // linear Rec. 709
using ByteImage = Raster<glm::u8vec4>;                  // as stored in a file: colours are sRGB, alpha is straight
using Channels = std::map<std::string, Raster<float>>;  // of one size, by their names in an EXR

// Makes an image smaller by averaging, which keeps its energy.
Image shrunk(const Image& image, int width, int height);

// Bilinear, with pixel centres at half-integers and the edges repeated.
vec3 sampleBilinear(const Image& image, vec2 position);

}  // namespace lucida
