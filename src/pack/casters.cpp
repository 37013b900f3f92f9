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

// Turns weights into steps, and returns their sum.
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

// The irradiance that the nearby lights give a point, and the density with which the brightest of them is sampled
// there.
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
    std::vector<double> areas;  // 0 for a plane
    Bounds bounds;

private:
    struct Faces {
        uint first = 0;
        uint count = 0;
        double area = 0;
    };

    bool isCaster(uint material) const { return (materials_[material].flags & flag_) != 0; }

    // In the order of the tree, so that neighbouring numbers give neighbouring points.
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
    uint flag_;  // of the materials that count
    std::map<std::pair<const Mesh*, uint>, Faces> faces_;
};

// The smoothest glossy metal, if there is no mirror or glass, and something else for it to light.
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
    std::ranges::replace(packer.areas, 0.0,
                         packed.area > 0 ? double{packed.area} : 1.0);  // a plane counts as all the rest
    accumulate(std::span(packed.casters), packer.areas);
    for (gpu::Caster& caster : packed.casters) {
        const Bounds own = layout.placements[top.placementOf[caster.instance]].bounds();
        if (solids.hasMedia() && !own.empty()) caster.surrounding = solids.interiorAt(layout, own.center(), true).x;
    }
    return std::move(packed);
}

}  // namespace lucida
