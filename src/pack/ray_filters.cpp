#include "pack/ray_filters.h"

#include "pack/materials.h"
#include "pack/solids.h"

namespace lucida {
namespace {

// Traversal finds the back faces that may be culled by itself.
bool isFiltered(const gpu::Material& m) {
    return m.type == gpu::MATERIAL_MEDIUM ||
           (m.flags & (gpu::MATERIAL_MASK | gpu::MATERIAL_BLEND | gpu::MATERIAL_HIDES_FROM_CAMERA)) != 0;
}

// The boundary of any solid is a null surface where it lies inside a solid of higher priority.
bool isClear(const gpu::Material& m) {
    return (m.flags & gpu::MATERIAL_SOLID) != 0 || featuresOf(m).has(gpu::FEATURE_CLEAR_SHEETS);
}

}  // namespace

RayFilters markRayFilters(TopLevel& top, const Layout& layout, std::span<const gpu::Material> materials,
                          const MeshLibrary& meshes) {
    RayFilters filters;
    for (size_t i = 0; i < top.instances.size(); ++i) {
        const Placement& placement = layout.placements[top.placementOf[i]];
        // A label may bring a material of its own.
        const bool hasLabels = placement.details && layout.objectDetails[*placement.details].labelCount > 0;
        uvec2 bits(0, hasLabels ? ~0U : 0);
        forEachMaterial(placement, meshes, [&](uint index) {
            const gpu::Material& material = materials[index];
            const uint bit = placement.usesMeshMaterials ? 1U << (index - placement.material) % 32 : ~0U;
            bits |= uvec2(isFiltered(material) ? bit : 0, isClear(material) ? bit : 0);
            filters.features.add(gpu::FEATURE_FILTERED_PLANES,
                                 placement.kind == Placement::Kind::Plane &&
                                     (isFiltered(material) || (material.flags & gpu::MATERIAL_CULLED) != 0));
        });
        top.instances[i].filteredMaterials = bits.x;
        top.instances[i].clearMaterials = bits.y;
        if (placement.kind == Placement::Kind::Triangle) filters.looseMaterials |= bits;
    }
    return filters;
}

}  // namespace lucida
