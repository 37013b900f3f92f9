#pragma once

#include "core/files.h"

namespace lucida {

// Joins EXRs that hold different samples of one scene, weighted by their numbers. Returns how many there are in all.
// Throws, saying what is wrong, for parts of different scenes and for samples that overlap.
int merge(const std::vector<Path>& parts, const std::vector<Path>& outputs);

}  // namespace lucida
