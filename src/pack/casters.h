#pragma once

#include <set>

#include "pack/lights.h"
#include "pack/solids.h"

namespace lucida {

// The casters: the surfaces that produce caustics, and on which photons start. Normally these are the mirrors, the
// glass and the lampshades. A lampshade is a small mesh around a lamp that catches a good part of its light, and so
// becomes a bright source which next-event estimation does not know. Glossy metals are casters only in a scene that has
// none of those, because they would take photons away from the surfaces that need them more. The list is empty unless
// some light is small enough to make sharp caustics, or has a lampshade.
struct PackedCasters {
    std::vector<gpu::Caster> casters;
    std::vector<gpu::CasterFace> faces;
    float area = 0;  // total surface area of the casters, not counting infinite planes
    bool hasPlanes = false;
    // The only small lights are lamps, and the sky is so much brighter that their caustics hardly show in the open.
    bool servesOutshoneLamps = false;
    float irradiance = 0;                  // a rough estimate of the irradiance at the casters
    std::optional<float> glossyRoughness;  // if the casters are glossy metals, the roughness of the smoothest
    std::set<uint> lampshades;             // their instances
    float bulbDistance = 0;                // as in gpu::FrameBlock
};

// Finds the casters and builds the CDFs with which light/casters.glsl picks a point on them. `skyPeak` is the
// maximum of the sky's sampling pdf, per steradian.
PackedCasters packCasters(const Layout& layout, std::span<const gpu::Material> materials, const TopLevel& top,
                          const MeshLibrary& meshes, const Solids& solids, const PackedLights& lights, float skyPeak);

}  // namespace lucida
