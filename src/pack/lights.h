#pragma once

#include "pack/emission_table.h"
#include "pack/top_level.h"

namespace lucida {

// The tables for next-event estimation: every light that can be sampled, and the light tree that chooses among them.
struct PackedLights {
    // The distant lights (sky, suns and infinite planes) come first.
    std::vector<gpu::Light> lights;
    std::vector<gpu::LightCluster> clusters;  // the light tree, over all but the distant lights
    std::vector<uint> lookup;                 // finds the light of a surface that a ray hit; see light/tables.glsl
    uint distantCount = 0;
    std::vector<gpu::AreaBox> areaBoxes;
    float distantIrradiance = 0;  // estimated total of the distant lights
    float skyShare = 0;           // the probability of choosing the sky among the distant lights
    Features features;
};

// `materials` are the packed records of `layout.materials`. `skyIrradiance` is SkyDistribution::irradiance scaled by
// the sky's brightness; if it is 0, the sky is not sampled. `emissionTables` is a cache that the caller keeps between
// calls.
PackedLights packLights(const Layout& layout, std::span<const gpu::Material> materials, const TopLevel& top,
                        const MeshLibrary& meshes, float skyIrradiance, EmissionTables& emissionTables);

}  // namespace lucida
