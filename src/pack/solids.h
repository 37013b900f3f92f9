#pragma once

#include <span>

#include "pack/mesh.h"

namespace lucida {

// The closed volumes that a ray can be inside: refractive solids and participating media. This class tells whether the
// scene needs the code for nested dielectrics, and which volumes contain the point where a path starts.
class Solids {
public:
    Solids() = default;
    // `materials` are the packed records of `layout.materials`.
    Solids(const Layout& layout, std::span<const gpu::Material> materials, const MeshLibrary& meshes);

    // Whether paths must track nested volumes: two volumes may overlap, or one has an invisible boundary. The test is
    // conservative, as it compares only bounding boxes.
    bool nest() const { return nest_; }
    bool hasMedia() const { return hasMedia_; }
    // Returns the stack of volumes that contain `point`, innermost first, encoded as in
    // shaders/transport/interior.glsl. A smaller volume is assumed to lie inside a larger one. `layout` must be the one
    // given to the constructor.
    uvec4 interiorAt(const Layout& layout, vec3 point, bool ofMediaAlone = false) const;

private:
    // One volume: the part of a placement that has one material, or a run of consecutive triangle placements with the
    // same material, such as the faces of a box.
    struct Body {
        size_t first = 0;  // index into Layout::placements
        size_t count = 0;
        uint material = 0;
        uint entry = 0;  // its value in a path's stack of volumes
        Bounds bounds;
    };

    static bool contains(const Layout& layout, const Body& body, vec3 point);

    std::vector<Body> bodies_;  // sorted by size, the largest first
    bool nest_ = false;
    bool hasMedia_ = false;
};

// Calls `use` for each material that appears on a placement, with the material's index in Layout::materials.
template <class Use>
void forEachMaterial(const Placement& placement, const MeshLibrary& meshes, Use use) {
    if (!placement.usesMeshMaterials) return use(placement.material);
    const std::vector<bool>& uses = meshes.of(*placement.mesh).usesMaterial;
    for (uint own = 0; own < uses.size(); ++own) {
        if (uses[own]) use(placement.material + own);
    }
}

}  // namespace lucida
