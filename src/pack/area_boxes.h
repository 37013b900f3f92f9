#pragma once

#include <span>
#include <vector>

#include "core/gpu.h"

namespace lucida {

// Builds the tree in which rays find the area lights among `lights`.
std::vector<gpu::AreaBox> buildAreaBoxes(std::span<const gpu::Light> lights);

}  // namespace lucida
