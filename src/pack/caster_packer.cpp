#include "pack/caster_packer.h"

#include <numeric>

#include "pack/materials.h"

namespace lucida {
namespace {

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

}  // namespace

double areaOf(const Triple& corners) {
    return glm::length(areaVector(corners[0], corners[1], corners[2])) / 2;
}

void CasterPacker::add(uint instance, const Placement& placement, uint flags) {
    using Kind = Placement::Kind;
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

PackedCasters CasterPacker::finished(const Layout& layout, const TopLevel& top, const Solids& solids) && {
    // A plane has no finite area, so each is given the weight of all finite casters together.
    std::ranges::replace(weights, 0.0, packed.area > 0 ? double{packed.area} : 1.0);
    accumulate(std::span(packed.casters), weights);
    for (gpu::Caster& caster : packed.casters) {
        const Bounds own = layout.placements[top.placementOf[caster.instance]].bounds();
        if (solids.hasMedia() && !own.empty()) caster.surrounding = solids.interiorAt(layout, own.center(), true).x;
    }
    return std::move(packed);
}

// An octahedron stands in for it.
double CasterPacker::fluxOnSphere(const Placement& placement) const {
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

// Lists the triangles of a mesh that cast caustics, with a CDF over their weights. If those are areas, instances
// with the same mesh and materials share the list. It is in the BVH's leaf order, so that nearby random numbers
// give nearby points and the samples stay stratified.
const CasterPacker::Faces& CasterPacker::facesOf(const Placement& placement, uint flags) {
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
        const Triple corners = mesh.corners(triangle);
        const auto inWorld = [&](int corner) { return transformPoint(placement.worldFromObject, corners[corner]); };
        const double own = areaOf(corners);
        area += own;
        faceWeights.push_back(fluxOn_ ? fluxOn_({inWorld(0), inWorld(1), inWorld(2)}) : own);
    }
    return known->second = {first, static_cast<uint>(faceWeights.size()), area,
                            accumulate(std::span(packed.faces).subspan(first), faceWeights)};
}

}  // namespace lucida
