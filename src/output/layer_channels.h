#pragma once

#include "render/layers.h"
#include "scene/scene.h"

namespace lucida {

// Which channels a picture has besides R, G and B. docs/formats.md lists their names.
struct ChannelChoice {
    bool alpha = false;
    bool counts = false;  // each pixel's number of samples
    bool layers = false;
};

constexpr const char* countChannel = "samples";
// Of a Darkroom's picture, in order. A solid background is in the colours already, so what covers it is no alpha.
inline std::vector<std::string> pictureChannels(const Film& film) {
    if (!film.hasCoverage()) return {"R", "G", "B"};
    return {"R", "G", "B", film.background == Background::Solid ? "coverage" : "A"};
}

// Whether a channel comes from one ray, so that parts of a picture must not be averaged in it.
bool isUnfiltered(std::string_view channel);

// Hands over each channel in turn. `picture` is the Darkroom's.
void forEachChannel(const gl::Texture& picture, const Layers& layers, ChannelChoice choice, const Film& film,
                    const std::function<void(const std::string& name, const Raster<float>& values)>& take);

}  // namespace lucida
