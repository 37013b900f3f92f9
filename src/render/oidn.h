#pragma once

#include <optional>

#include "core/image.h"

// Open Image Denoise 2, loaded when first asked for, so that the program runs without it.
namespace lucida::oidn {

// Throws, saying where it looked, unless the library can be loaded.
void require();
bool isInstalled();

struct Options {
    bool hasCleanSurfaces = false;
    std::optional<float> inputScale;  // by default from the picture itself, which would differ from tile to tile
};

// On a GPU if the library has a device for it. The fourth channels are ignored. It needs no OpenGL, so it may run on
// any thread.
Raster<vec4> denoise(Raster<vec4> light, Raster<vec4> albedo, Raster<vec4> normal, Options options);

// What it asks of the tiles of a picture, in pixels.
struct Tiling {
    int overlap = 0;
    int alignment = 1;
};
Tiling tiling();

}  // namespace lucida::oidn
