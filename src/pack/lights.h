#pragma once

#include "pack/emission_table.h"
#include "pack/top_level.h"

namespace lucida {

// Everything that shadow rays are aimed at.
struct PackedLights {
    std::vector<gpu::Light> lights;
    std::vector<gpu::LightCluster> clusters;
    std::vector<uint> lookup;  // see light/tables.glsl
    uint distantCount = 0;
    uint areaLightCount = 0;
    float distantIrradiance = 0;
    float skyShare = 0;
    Features features;
};

// `materials` are the layout's, packed. `skyIrradiance` is that of the sky's sampled part.
// `glows` is a cache.
PackedLights packLights(const Layout& layout, std::span<const gpu::Material> materials, const TopLevel& top,
                        const MeshLibrary& meshes, float skyIrradiance, EmissionTables& emissionTables);

}  // namespace lucida
