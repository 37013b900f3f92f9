#include "pack/casters.h"

#include "pack/lamps.h"
#include "pack/lampshades.h"
#include "pack/materials.h"

namespace lucida {
namespace {

// Returns the roughness of the smoothest glossy metal if glossy metals are to be the casters. That is so when the scene
// has no mirror or glass, and has some other material to receive the caustics.
std::optional<float> smoothestGlossyCaster(const Layout& layout, std::span<const gpu::Material> materials,
                                           const MeshLibrary& meshes) {
    std::set<uint> used;
    for (const Placement& placement : layout.placements) {
        if (!placement.light) forEachMaterial(placement, meshes, [&](uint material) { used.insert(material); });
    }
    float smoothest = infinity;
    bool hasReceiver = false;
    for (const uint material : used) {
        if ((materials[material].flags & gpu::MATERIAL_CASTS) != 0) return std::nullopt;
        const std::optional<float> glossyRoughness = glossyCasterRoughness(layout.materials[material]);
        smoothest = std::min(smoothest, glossyRoughness.value_or(infinity));
        hasReceiver |= !glossyRoughness;
    }
    return hasReceiver && smoothest < infinity ? std::optional(smoothest) : std::nullopt;
}

}  // namespace

PackedCasters packCasters(const Layout& layout, std::span<const gpu::Material> materials, const TopLevel& top,
                          const MeshLibrary& meshes, const Solids& solids, const PackedLights& lights, float skyPeak) {
    if (std::optional<CasterPacker> packer = castersWithLampshades(layout, materials, top, meshes, lights))
        return std::move(*packer).finished(layout, top, solids);

    const std::optional<float> glossyRoughness = smoothestGlossyCaster(layout, materials, meshes);
    const uint flag = glossyRoughness ? gpu::MATERIAL_GLOSSY_CASTER : gpu::MATERIAL_CASTS;
    CasterPacker packer(materials, meshes);
    for (uint i = 0; i < top.instances.size(); ++i) packer.add(i, layout.placements[top.placementOf[i]], flag);
    PackedCasters& packed = packer.packed;
    if (packed.casters.empty()) return {};

    // Photons are used only for lights that look small from the casters, which means lights with a high sampling pdf.
    const Bounds bounds = packer.bounds.empty() ? Bounds{vec3(-1), vec3(1)} : packer.bounds;
    const vec2 local = localLightAt(bounds.center(), bounds.radius(), lights, top);
    float distantPeak = lights.skyShare * skyPeak;
    for (const gpu::Light& light : std::span(lights.lights).first(lights.distantCount)) {
        if (light.kind == gpu::LIGHT_SUN)
            distantPeak = std::max(distantPeak, light.c.x > 0 ? light.share / (2 * pi * light.c.x) : infinity);
    }
    if (std::max(local.y, distantPeak) <= gpu::SHARP_LIGHT_PDF) return {};

    packed.glossyRoughness = glossyRoughness;
    packed.irradiance = lights.distantIrradiance + local.x;
    packed.servesOutshoneLamps =
        distantPeak <= gpu::SHARP_LIGHT_PDF && local.y * local.x / packed.irradiance <= gpu::SHARP_LIGHT_PDF;
    return std::move(packer).finished(layout, top, solids);
}

}  // namespace lucida
