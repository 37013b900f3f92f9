#include "pack/casters.h"

#include "pack/lamps.h"
#include "pack/materials.h"

#include <functional>
#include <numeric>
#include <set>

namespace lucida {
namespace {

using Kind = Placement::Kind;

double areaOf(const Triple& corners) {
    return glm::length(areaVector(corners[0], corners[1], corners[2])) / 2;
}

// Stores the normalised CDF of `weights` in the `low` and `high` of each step. Returns the sum of the weights.
template <class Step>
double accumulate(std::span<Step> steps, const std::vector<double>& weights) {
    const double total = std::reduce(weights.begin(), weights.end());
    double sum = 0;
    for (size_t i = 0; i < steps.size(); ++i) {
        steps[i].low = static_cast<float>(sum / total);
        steps[i].high = static_cast<float>((sum += weights[i]) / total);
    }
    return total;
}

// Estimates the lighting at `point` from all but the distant lights, ignoring shadows and orientation. Returns the
// irradiance in x. In y it returns the pdf, per steradian, with which next-event estimation samples the brightest
// light, which is infinite for a point light. No light is taken to be closer than half of `radius`.
vec2 localLightAt(vec3 point, float radius, const PackedLights& lights, const TopLevel& top) {
    float irradiance = 0;
    float brightest = 0;
    for (const gpu::Light& light : std::span(lights.lights).subspan(lights.distantCount)) {
        const Lamp lamp = lampOf(light, top);
        const float distance = std::max(glm::distance(lamp.middle, point), radius / 2);
        irradiance += lamp.intensity / (distance * distance);
        brightest = std::max(brightest, light.kind == gpu::LIGHT_POINT ? infinity : average(light.emission));
    }
    return {irradiance, irradiance > 0 ? brightest / irradiance : 0};
}

// Collects instances as casters. Each is weighted by its area or, with `fluxOn`, by
// what that returns for its triangles in world space.
class CasterPacker {
public:
    using Flux = std::function<double(const Triple&)>;

    CasterPacker(std::span<const gpu::Material> materials, const MeshLibrary& meshes, Flux fluxOn = {})
        : materials_(materials), meshes_(meshes), fluxOn_(std::move(fluxOn)) {}

    // Adds the parts of it whose material has one of the gpu::MATERIAL_* `flags`.
    void add(uint instance, const Placement& placement, uint flags) {
        gpu::Caster caster{.instance = instance};
        bool casts = false;
        forEachMaterial(placement, meshes_, [&](uint material) { casts |= isCaster(material, flags); });
        if (!casts) return;
        const double scale = std::pow(std::abs(glm::determinant(glm::dmat3(placement.worldFromObject))), 2.0 / 3);
        double area = placement.kind == Kind::Sphere     ? 4 * pi * scale
                      : placement.kind == Kind::Triangle ? areaOf(placement.vertices)
                                                         : 0;
        double weight = area;
        if (placement.kind == Kind::Mesh) {
            const Faces& faces = facesOf(placement, flags);
            caster.firstFace = faces.first;
            caster.faceCount = faces.count;
            area = faces.area * scale;
            weight = fluxOn_ ? faces.weight : area;
        } else if (fluxOn_) {
            weight = placement.kind == Kind::Triangle ? fluxOn_(placement.vertices) : fluxOnSphere(placement);
        }
        packed.casters.push_back(caster);
        packed.area += static_cast<float>(area);
        packed.hasPlanes |= placement.kind == Kind::Plane;
        weights.push_back(weight);
        bounds.grow(placement.bounds());
    }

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

    // An octahedron stands in for it.
    double fluxOnSphere(const Placement& placement) const {
        double flux = 0;
        for (int octant = 0; octant < 8; ++octant) {
            Triple corners;
            for (int axis = 0; axis < 3; ++axis)
                corners[axis] = placement.worldFromObject[3] +
                                placement.worldFromObject[axis] * ((octant >> axis & 1) != 0 ? 1.0F : -1.0F);
            flux += fluxOn_(corners);
        }
        return flux;
    }

    bool isCaster(uint material, uint flags) const { return (materials_[material].flags & flags) != 0; }

    // Lists the triangles of a mesh that cast caustics, with a CDF over their weights. If those are areas, instances
    // with the same mesh and materials share the list. It is in the BVH's leaf order, so that nearby random numbers
    // give nearby points and the samples stay stratified.
    const Faces& facesOf(const Placement& placement, uint flags) {
        const auto [known, isNew] =
            faces_.try_emplace({placement.mesh.get(), placement.usesMeshMaterials ? placement.material : gpu::NONE});
        if (!isNew && !fluxOn_) return known->second;
        const Mesh& mesh = *placement.mesh;
        const MeshLibrary::Entry& entry = meshes_.of(mesh);
        const auto first = static_cast<uint>(packed.faces.size());
        std::vector<bool> isTaken(mesh.triangles.size());
        std::vector<double> faceWeights;
        double area = 0;
        for (uint i = 0; i < entry.bvh->order.size(); ++i) {
            const uint triangle = entry.bvh->order[i];
            if (isTaken[triangle] ||
                (placement.usesMeshMaterials && !isCaster(placement.material + mesh.materialOf(triangle), flags)))
                continue;
            isTaken[triangle] = true;
            packed.faces.push_back({.primitive = static_cast<uint>(entry.at.primitives) + i});
            Triple corners = mesh.corners(triangle);
            const double own = areaOf(corners);
            area += own;
            for (vec3& corner : corners) corner = placement.worldFromObject * vec4(corner, 1);
            faceWeights.push_back(fluxOn_ ? fluxOn_(corners) : own);
        }
        return known->second = {first, static_cast<uint>(faceWeights.size()), area,
                                accumulate(std::span(packed.faces).subspan(first), faceWeights)};
    }

    std::span<const gpu::Material> materials_;
    const MeshLibrary& meshes_;
    Flux fluxOn_;
    std::map<std::pair<const Mesh*, uint>, Faces> faces_;
};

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

// Builds the CDF over the casters, and finds the medium around each.
PackedCasters finished(CasterPacker packer, const Layout& layout, const TopLevel& top, const Solids& solids) {
    PackedCasters& packed = packer.packed;
    // A plane has no finite area, so each is given the weight of all finite casters together.
    std::ranges::replace(packer.weights, 0.0, packed.area > 0 ? double{packed.area} : 1.0);
    accumulate(std::span(packed.casters), packer.weights);
    for (gpu::Caster& caster : packed.casters) {
        const Bounds own = layout.placements[top.placementOf[caster.instance]].bounds();
        if (solids.hasMedia() && !own.empty()) caster.surrounding = solids.interiorAt(layout, own.center(), true).x;
    }
    return std::move(packed);
}

// Nearly all of the casters' light falls on a few small parts of the lampshades, so their triangles are weighted by
// flux. That takes a list for each instance, which limits their number. Returns nothing if no lamp has a lampshade.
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
        const size_t count = placement.kind == Kind::Mesh ? placement.mesh->triangles.size() : 1;
        // A room also stands around its lamp, but is large.
        const bool isSmall =
            placement.kind == Kind::Mesh && count < mostTriangles && 4 * placement.bounds().radius() < world.radius();
        for (const Lamp& lamp : lamps) {
            if (!isSmall || !isLampshade(placement, lamp, materials, meshes)) continue;
            lampshades.insert(i);
            largestBulb = std::max(largestBulb, lamp.area);
        }
        bool casts = lampshades.contains(i);
        forEachMaterial(placement, meshes,
                        [&](uint material) { casts |= (materials[material].flags & gpu::MATERIAL_CASTS) != 0; });
        triangles += casts ? count : 0;
        if (triangles > mostTriangles || (casts && placement.kind == Kind::Plane)) return std::nullopt;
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

}  // namespace

PackedCasters packCasters(const Layout& layout, std::span<const gpu::Material> materials, const TopLevel& top,
                          const MeshLibrary& meshes, const Solids& solids, const PackedLights& lights, float skyPeak) {
    if (std::optional<CasterPacker> packer = castersWithLampshades(layout, materials, top, meshes, lights))
        return finished(std::move(*packer), layout, top, solids);

    const std::optional<float> glossyRoughness = smoothestGlossyCaster(layout, materials, meshes);
    const uint flag = glossyRoughness ? gpu::MATERIAL_GLOSSY_CASTER : gpu::MATERIAL_CASTS;
    CasterPacker packer(materials, meshes);
    for (uint i = 0; i < top.instances.size(); ++i) packer.add(i, layout.placements[top.placementOf[i]], flag);
    PackedCasters& packed = packer.packed;
    if (packed.casters.empty()) return {};

    // Photons are used only for lights that look small from the casters, which means lights with a high sampling pdf.
    const Bounds bounds = packer.bounds.empty() ? Bounds{vec3(-1), vec3(1)} : packer.bounds;
    const vec2 local = localLightAt(bounds.center(), bounds.radius(), lights, top);
    float peak = std::max(local.y, lights.skyShare * skyPeak);
    for (const gpu::Light& light : std::span(lights.lights).first(lights.distantCount)) {
        if (light.kind == gpu::LIGHT_SUN)
            peak = std::max(peak, light.c.x > 0 ? light.share / (2 * pi * light.c.x) : infinity);
    }
    if (peak <= gpu::SHARP_LIGHT_PDF) return {};

    packed.glossyRoughness = glossyRoughness;
    packed.irradiance = lights.distantIrradiance + local.x;
    return finished(std::move(packer), layout, top, solids);
}

}  // namespace lucida
