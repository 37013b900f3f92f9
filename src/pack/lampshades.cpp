#include "pack/lampshades.h"

#include <numeric>

#include "pack/lamps.h"
#include "pack/materials.h"

namespace lucida {
namespace {

// Whether the mesh stands around the lamp, and catches a fifth or more of its light.
bool isLampshade(const Placement& placement, const Lamp& lamp, std::span<const gpu::Material> materials,
                 const MeshLibrary& meshes) {
    const Bounds bounds = placement.bounds();
    if (glm::clamp(lamp.middle, bounds.min, bounds.max) != lamp.middle) return false;
    // Photons start evenly over a triangle, so one that is large beside its distance from the lamp is of no use.
    CasterPacker catching(materials, meshes, [&](const Triple& corners) {
        const double flux = lamp.fluxOn(corners);
        return flux < lamp.flux() / 10 ? flux : 0;
    });
    catching.add(0, placement, gpu::MATERIAL_CASTS | gpu::MATERIAL_ONLY_REFLECTS);
    return !catching.weights.empty() && catching.weights[0] > lamp.flux() / 5;
}

}  // namespace

std::optional<CasterPacker> castersWithLampshades(const Layout& layout, std::span<const gpu::Material> materials,
                                                  const TopLevel& top, const MeshLibrary& meshes,
                                                  const PackedLights& lights) {
    constexpr size_t mostTriangles = 1'000'000;
    constexpr float bulbWidthsAway = 40;  // from there, every bulb is small enough for photons
    const std::vector<Lamp> lamps = strongLamps(lights, top);
    if (lamps.empty()) return std::nullopt;
    Bounds world;
    for (const Placement& placement : layout.placements) world.grow(placement.bounds());
    std::set<uint> lampshades;
    float largestBulb = 0;
    size_t triangles = 0;
    for (uint i = 0; i < top.instances.size(); ++i) {
        const Placement& placement = layout.placements[top.placementOf[i]];
        const size_t count = placement.kind == Placement::Kind::Mesh ? placement.mesh->triangles.size() : 1;
        // A room also stands around its lamp, but is large.
        const bool isSmall = placement.kind == Placement::Kind::Mesh && count < mostTriangles &&
                             4 * placement.bounds().radius() < world.radius();
        for (const Lamp& lamp : lamps) {
            if (!isSmall || !isLampshade(placement, lamp, materials, meshes)) continue;
            lampshades.insert(i);
            largestBulb = std::max(largestBulb, lamp.area);
        }
        bool casts = lampshades.contains(i);
        forEachMaterial(placement, meshes,
                        [&](uint material) { casts |= (materials[material].flags & gpu::MATERIAL_CASTS) != 0; });
        triangles += casts ? count : 0;
        if (triangles > mostTriangles || (casts && placement.kind == Placement::Kind::Plane)) return std::nullopt;
    }
    if (lampshades.empty()) return std::nullopt;

    // Every triangle needs some weight, since the estimate leaves the weaker lamps out.
    const float ambient = lights.distantIrradiance + localLightAt(world.center(), 2 * world.radius(), lights, top).x;
    CasterPacker packer(materials, meshes, [lamps, ambient](const Triple& corners) {
        double flux = ambient * areaOf(corners);
        for (const Lamp& lamp : lamps) flux += lamp.fluxOn(corners);
        return flux;
    });
    for (uint i = 0; i < top.instances.size(); ++i) {
        packer.add(i, layout.placements[top.placementOf[i]],
                   gpu::MATERIAL_CASTS | (lampshades.contains(i) ? gpu::MATERIAL_ONLY_REFLECTS : 0));
    }
    PackedCasters& packed = packer.packed;
    packed.irradiance = static_cast<float>(std::reduce(packer.weights.begin(), packer.weights.end())) / packed.area;
    packed.lampshades = std::move(lampshades);
    packed.bulbDistance = bulbWidthsAway * std::sqrt(largestBulb);
    return packer;
}

}  // namespace lucida
