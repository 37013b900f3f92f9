#pragma once

#include <optional>

#include "core/texture_image.h"

// Other formats read an image in more ways than a material's slots do, so an importer's images are converted.
namespace lucida {

// What is done to each texel, in this order.
struct MapRecipe {
    glm::bvec2 border{false};    // Along these axes, the image gets a clear, black rim of one texel.
    std::optional<bool> isSrgb;  // By default, colours are and other data is not.
    std::optional<int> channel;  // This one stands for all.
    vec4 scale{1};
    vec4 bias{0};
    std::optional<vec3> under;  // This colour shows where the image is clear.

    bool operator==(const MapRecipe&) const = default;
};

// `isColor` says whether the slot that will read the result decodes sRGB.
TextureImage prepared(const TextureImage& image, const MapRecipe& recipe, bool isColor);

struct Mosaic {
    TextureImage image;
    mat3 imageFromUv;  // both with v down
};

// Joins UDIM tiles, given by their numbers from 1001, into one image. Missing tiles are clear and black.
Mosaic mosaicOf(const std::map<int, const TextureImage*>& tiles, bool isColor);

}  // namespace lucida
