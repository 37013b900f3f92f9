#include "pack/casters.h"

#include "pack/materials.h"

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
        vec3 middle = light.a;
        float area = 1;
        if (light.kind == gpu::LIGHT_TRIANGLE) {
            middle = (light.a + light.b + light.c) / 3.0F;
            area = static_cast<float>(areaOf({light.a, light.b, light.c}));
        } else if (light.kind == gpu::LIGHT_AREA) {
            area = 4 * glm::length(glm::cross(light.b, light.c));
        } else if (light.kind == gpu::LIGHT_SPHERE) {
            const gpu::Instance& sphere = top.instances[light.instance];
            middle = {sphere.worldX.w, sphere.worldY.w, sphere.worldZ.w};
            area = pi * glm::dot(vec3(sphere.worldX), vec3(sphere.worldX));
        }
        const float distance = std::max(glm::distance(middle, point), radius / 2);
        irradiance += average(light.emission) * area / (distance * distance);
        brightest = std::max(brightest, light.kind == gpu::LIGHT_POINT ? infinity : average(light.emission));
    }
    return {irradiance, irradiance > 0 ? brightest / irradiance : 0};
}

// Collects the instances that have a material with the given flag, along with their areas.
class CasterPacker {
public:
    CasterPacker(std::span<const gpu::Material> materials, const MeshLibrary& meshes, uint flag)
        : materials_(materials), meshes_(meshes), flag_(flag) {}

    void add(uint instance, const Placement& placement) {
        gpu::Caster caster{.instance = instance};
        bool casts = false;
        forEachMaterial(placement, meshes_, [&](uint material) { casts |= isCaster(material); });
        if (!casts) return;
        const double scale = std::pow(std::abs(glm::determinant(glm::dmat3(placement.worldFromObject))), 2.0 / 3);
        double area = placement.kind == Kind::Sphere     ? 4 * pi * scale
                      : placement.kind == Kind::Triangle ? areaOf(placement.vertices)
                                                         : 0;
        if (placement.kind == Kind::Mesh) {
            const Faces& faces = facesOf(placement);
            caster.firstFace = faces.first;
            caster.faceCount = faces.count;
            area = faces.area * scale;
        }
        packed.casters.push_back(caster);
        packed.area += static_cast<float>(area);
        packed.hasPlanes |= placement.kind == Kind::Plane;
        areas.push_back(area);
        bounds.grow(placement.bounds());
    }

    PackedCasters packed;
    std::vector<double> areas;  // for each caster, in world units; 0 for an infinite plane
    Bounds bounds;

private:
    struct Faces {
        uint first = 0;
        uint count = 0;
        double area = 0;
    };

    bool isCaster(uint material) const { return (materials_[material].flags & flag_) != 0; }

    // Lists the triangles of a mesh that cast caustics, with a CDF over their areas in object space. Instances with the
    // same mesh and materials share the list. It is in the BVH's leaf order, so that nearby random numbers give nearby
    // points and the samples stay stratified.
    const Faces& facesOf(const Placement& placement) {
        const auto [known, isNew] =
            faces_.try_emplace({placement.mesh.get(), placement.usesMeshMaterials ? placement.material : gpu::NONE});
        if (!isNew) return known->second;
        const Mesh& mesh = *placement.mesh;
        const MeshLibrary::Entry& entry = meshes_.of(mesh);
        const auto first = static_cast<uint>(packed.faces.size());
        std::vector<bool> isTaken(mesh.triangles.size());
        std::vector<double> weights;
        for (uint i = 0; i < entry.bvh->order.size(); ++i) {
            const uint triangle = entry.bvh->order[i];
            if (isTaken[triangle] ||
                (placement.usesMeshMaterials && !isCaster(placement.material + mesh.materialOf(triangle))))
                continue;
            isTaken[triangle] = true;
            packed.faces.push_back({.primitive = static_cast<uint>(entry.at.primitives) + i});
            weights.push_back(areaOf(mesh.corners(triangle)));
        }
        return known->second = {first, static_cast<uint>(weights.size()),
                                accumulate(std::span(packed.faces).subspan(first), weights)};
    }

    std::span<const gpu::Material> materials_;
    const MeshLibrary& meshes_;
    uint flag_;  // the gpu::MATERIAL_* flag that makes a material a caster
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

}  // namespace

PackedCasters packCasters(const Layout& layout, std::span<const gpu::Material> materials, const TopLevel& top,
                          const MeshLibrary& meshes, const Solids& solids, const PackedLights& lights, float skyPeak) {
    const std::optional<float> glossyRoughness = smoothestGlossyCaster(layout, materials, meshes);
    CasterPacker packer(materials, meshes, glossyRoughness ? gpu::MATERIAL_GLOSSY_CASTER : gpu::MATERIAL_CASTS);
    for (uint i = 0; i < top.instances.size(); ++i) packer.add(i, layout.placements[top.placementOf[i]]);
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
    // A plane has no finite area, so each is given the weight of all finite casters together.
    std::ranges::replace(packer.areas, 0.0, packed.area > 0 ? double{packed.area} : 1.0);
    accumulate(std::span(packed.casters), packer.areas);
    for (gpu::Caster& caster : packed.casters) {
        const Bounds own = layout.placements[top.placementOf[caster.instance]].bounds();
        if (solids.hasMedia() && !own.empty()) caster.surrounding = solids.interiorAt(layout, own.center(), true).x;
    }
    return std::move(packed);
}

}  // namespace lucida
