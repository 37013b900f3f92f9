#pragma once

#include <span>

#include "pack/mesh.h"

namespace lucida {

// The closed things that a ray can be inside: solids that refract, and media.
class Solids {
public:
    Solids() = default;
    // `materials` are the layout's, packed.
    Solids(const Layout& layout, std::span<const gpu::Material> materials, const MeshLibrary& meshes);

    // Whether a ray may be in more than one, or pass a surface that it does not see.
    bool nest() const { return nest_; }
    bool hasMedia() const { return hasMedia_; }
    // As in shaders/transport/interior.glsl, with the smaller taken for the inner. `layout` must be the same.
    uvec4 interiorAt(const Layout& layout, vec3 point, bool ofMediaAlone = false) const;

private:
    // What one object has of one material: a run of placements.
    struct Body {
        size_t first = 0;
        size_t count = 0;
        uint material = 0;
        uint entry = 0;
        Bounds bounds;
    };

    static bool contains(const Layout& layout, const Body& body, vec3 point);

    std::vector<Body> bodies_;  // the largest first
    bool nest_ = false;
    bool hasMedia_ = false;
};

// Calls `use` with the index in the layout of each material that a placement shows.
template <class Use>
void forEachMaterial(const Placement& placement, const MeshLibrary& meshes, Use use) {
    if (!placement.usesMeshMaterials) return use(placement.material);
    const std::vector<bool>& uses = meshes.of(*placement.mesh).usesMaterial;
    for (uint own = 0; own < uses.size(); ++own) {
        if (uses[own]) use(placement.material + own);
    }
}

}  // namespace lucida
