#pragma once

#include "pack/lights.h"
#include "pack/solids.h"

namespace lucida {

// The surfaces that photons start on. There are none unless some light is small enough to need them. Glossy metals
// count only where no mirror or glass, which need them more, would have to share them.
struct PackedCasters {
    std::vector<gpu::Caster> casters;
    std::vector<gpu::CasterFace> faces;
    float area = 0;  // without the planes
    bool hasPlanes = false;
    float irradiance = 0;                  // roughly
    std::optional<float> glossyRoughness;  // if they are glossy metals, the smoothest one's roughness
};

// `skyPeak` is the greatest density with which the sky is sampled, per steradian.
PackedCasters packCasters(const Layout& layout, std::span<const gpu::Material> materials, const TopLevel& top,
                          const MeshLibrary& meshes, const Solids& solids, const PackedLights& lights, float skyPeak);

}  // namespace lucida
