#pragma once

#include <functional>

#include "pack/casters.h"

namespace lucida {

double areaOf(const Triple& corners);

// Collects instances as casters. Each is weighted by its area or, with `fluxOn`, by what that returns for its triangles
// in world space.
class CasterPacker {
public:
    using Flux = std::function<double(const Triple&)>;

    CasterPacker(std::span<const gpu::Material> materials, const MeshLibrary& meshes, Flux fluxOn = {})
        : materials_(materials), meshes_(meshes), fluxOn_(std::move(fluxOn)) {}

    // Adds the parts of it whose material has one of the gpu::MATERIAL_* `flags`.
    void add(uint instance, const Placement& placement, uint flags);
    // Builds the CDF over the casters, and finds the medium around each.
    PackedCasters finished(const Layout& layout, const TopLevel& top, const Solids& solids) &&;

    PackedCasters packed;
    std::vector<double> weights;  // for each caster; its area in world units is 0 for an infinite plane
    Bounds bounds;

private:
    struct Faces {
        uint first = 0;
        uint count = 0;
        double area = 0;
        double weight = 0;
    };

    double fluxOnSphere(const Placement& placement) const;
    bool isCaster(uint material, uint flags) const { return (materials_[material].flags & flags) != 0; }
    const Faces& facesOf(const Placement& placement, uint flags);

    std::span<const gpu::Material> materials_;
    const MeshLibrary& meshes_;
    Flux fluxOn_;
    std::map<std::pair<const Mesh*, uint>, Faces> faces_;
};

}  // namespace lucida
