#pragma once

#include "render/layers.h"

namespace lucida {

// Which channels a picture has besides R, G and B. docs/formats.md lists their names.
struct ChannelChoice {
    bool alpha = false;
    bool counts = false;  // each pixel's number of samples
    bool layers = false;
};

constexpr const char* countChannel = "samples";
// These come from one ray, and are not means.
inline bool isUnfiltered(std::string_view channel) {
    return channel == "Z" || channel == "id";
}

// Hands over each channel in turn. `picture` is the Darkroom's.
void forEachChannel(const gl::Texture& picture, const Layers& layers, ChannelChoice choice, bool isTransparent,
                    const std::function<void(const std::string& name, const Raster<float>& values)>& take);

}  // namespace lucida
