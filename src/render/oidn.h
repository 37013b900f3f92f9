#pragma once

#include "core/image.h"

// Open Image Denoise 2, loaded when first asked for, so that the program runs without it.
namespace lucida::oidn {

// Throws, saying where it looked, unless the library can be loaded.
void require();
bool isInstalled();

// The fourth channels are ignored. It needs no OpenGL, so it may run on any thread.
Raster<vec4> denoise(Raster<vec4> light, Raster<vec4> albedo, Raster<vec4> normal, bool hasCleanSurfaces);

}  // namespace lucida::oidn
