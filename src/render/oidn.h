#pragma once

#include <optional>

#include "core/image.h"

// A wrapper for Open Image Denoise 2. The library is loaded at first use, so that the program also runs without it.
namespace lucida::oidn {

// Throws an error that tells the user what to do if the library cannot be loaded.
void require();
bool isInstalled();

struct Options {
    bool hasCleanSurfaces = false;  // the albedo and normal images are free of noise (the library's `cleanAux`)
    // The exposure that the library applies to its input. By default it derives one from the image, so set this when
    // denoising tiles, which would otherwise each get a different value.
    std::optional<float> inputScale;
};

// Returns the denoised `light`. It runs on a GPU if the library supports one, and falls back to the CPU. The fourth
// channel of each image is ignored. It makes no OpenGL calls, so it may run on any thread.
Raster<vec4> denoise(Raster<vec4> light, Raster<vec4> albedo, Raster<vec4> normal, Options options);

// The overlap and alignment, in pixels, that the library requires of tiles that are denoised separately.
struct Tiling {
    int overlap = 0;
    int alignment = 1;
};
Tiling tiling();

}  // namespace lucida::oidn
