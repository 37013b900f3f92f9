#pragma once

#include <span>
#include <vector>

#include "core/bounds.h"
#include "core/gpu.h"

namespace lucida {

// The light tree's view of one light or of a group of lights: a bounding sphere and a bound on the emission. As in
// gpu::LightCluster, the intensity towards a unit vector w is at most intensity * saturate(dot(axis, w) + spread). The
// default axis and spread describe a light that shines equally in all directions.
struct Emitter {
    vec3 center{0};
    float radius = 0;
    vec3 axis{0};
    float spread = 1;
    float intensity = 0;
    bool doubleSided = false;
    uint light = 0;  // index into the array of gpu::Light
};

// Builds the four-wide light tree that light/tree.glsl descends to choose a light for next-event estimation. Returns
// four clusters for each node, starting with the root's. It also sets `trail` in each emitter's light: the path from
// the root to its leaf, from which the shader recomputes the probability of choosing that light.
std::vector<gpu::LightCluster> buildLightTree(std::vector<Emitter> emitters, std::span<gpu::Light> lights);

}  // namespace lucida
