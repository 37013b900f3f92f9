#pragma once

#include "pack/top_level.h"

namespace lucida {

struct RayFilters {
    uvec2 looseMaterials{0};  // see gpu::SceneBlock
    Features features;
};

// Sets each instance's `filteredMaterials` and `clearMaterials`, by which traversal skips the alpha test for opaque
// surfaces and ends a shadow ray at the first that it meets.
RayFilters markRayFilters(TopLevel& top, const Layout& layout, std::span<const gpu::Material> materials,
                          const MeshLibrary& meshes);

}  // namespace lucida
