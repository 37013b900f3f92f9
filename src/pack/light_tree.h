#pragma once

#include <span>
#include <vector>

#include "core/bounds.h"
#include "core/gpu.h"

namespace lucida {

// Where a light is and what it sends where, as in gpu::LightCluster. The default cone is every direction.
struct Emitter {
    vec3 center{0};
    float radius = 0;
    vec3 axis{0};
    float spread = 1;
    float intensity = 0;
    bool doubleSided = false;
    uint light = 0;
};

// Returns four clusters for each node, the root's first, and sets the trail of each emitter's light.
std::vector<gpu::LightCluster> buildLightTree(std::vector<Emitter> emitters, std::span<gpu::Light> lights);

}  // namespace lucida
