#pragma once

#include <functional>
#include <optional>

#include "core/gpu.h"
#include "render/layers.h"
#include "scene/model.h"

namespace lucida {

// What a point of the picture shows.
struct Pick {
    size_t owner = 0;        // as in Placement
    uint modelMaterial = 0;  // its place among the model's materials
    float depth = 0;         // along the view axis
    uint part = Model::noPart;
    vec3 normal{0};
};

// Narrows a frame to the one pixel at `position`, lets `trace` write that pixel's first hit into the layers that it is
// given, and reads it back. Returns nothing for the sky.
std::optional<Pick> pickWith(gpu::FrameBlock frame, vec2 position, ivec2 filmSize,
                             const std::function<void(const gpu::FrameBlock&, const Layers&)>& trace);

}  // namespace lucida
