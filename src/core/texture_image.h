#pragma once

#include <variant>

#include "core/image.h"

namespace lucida {

using DeepImage = Raster<glm::u16vec4>;

// The pixels of a texture, as deep as its file has them. Integers are sRGB where they stand for colours; floats are
// always linear. Alpha is straight.
struct TextureImage {
    std::variant<ByteImage, DeepImage, Raster<vec4>> raster;

    ivec2 size() const;
    size_t pixelCount() const { return static_cast<size_t>(size().x) * size().y; }
    bool isFloat() const { return std::holds_alternative<Raster<vec4>>(raster); }
    // As stored, with integers running to 1.
    vec4 at(int x, int y) const;
    vec4 linearAt(int x, int y, bool isColor) const;
    void setLinear(int x, int y, vec4 value, bool isColor);  // clamped to what the pixels can hold

    bool operator==(const TextureImage&) const = default;
};

// Averages in linear light.
TextureImage halved(const TextureImage& image, bool isColor);

// From black to white is a rise of four texels.
TextureImage normalsFromHeights(const TextureImage& heights);
bool hasAlpha(const TextureImage& image);
TextureImage withChannelCopied(TextureImage image, int from, int to);
// Clear pixels take the colour of a neighbour that is not, so that filtering leaves no fringe.
TextureImage withColorsBled(TextureImage image);

// How often to halve each of some images, the largest first, so that together they have at most `mostBytes`.
std::vector<int> planHalvings(const std::vector<std::uint64_t>& bytes, std::uint64_t mostBytes);

}  // namespace lucida
