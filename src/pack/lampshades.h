#pragma once

#include "pack/caster_packer.h"

namespace lucida {

// Nearly all of the casters' light falls on a few small parts of the lampshades, so their triangles are weighted by
// flux. That takes a list for each instance, which limits their number. Returns nothing if no lamp has a lampshade.
std::optional<CasterPacker> castersWithLampshades(const Layout& layout, std::span<const gpu::Material> materials,
                                                  const TopLevel& top, const MeshLibrary& meshes,
                                                  const PackedLights& lights);

}  // namespace lucida
