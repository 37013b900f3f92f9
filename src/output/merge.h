#pragma once

#include "core/error.h"
#include "core/files.h"
#include "scene/scene.h"

namespace lucida {

// Joins EXRs that hold different samples of one scene, weighted by their numbers. Returns how many there are in all.
// Throws, saying what is wrong, for parts of different scenes and for samples that overlap.
// A denoiser needs an OpenGL context.
int merge(const std::vector<Path>& parts, const std::vector<Path>& outputs, Denoiser denoiser, Warnings& warnings);

}  // namespace lucida
