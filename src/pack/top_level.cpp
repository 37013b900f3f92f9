#include "pack/top_level.h"

#include <bit>

namespace lucida {
namespace {

using Kind = Placement::Kind;

constexpr float instanceCost = 2;  // SAH cost of testing an instance, relative to a node test

Bounds tightBounds(const Placement& placement, const MeshLibrary& meshes) {
    if (placement.kind == Kind::Triangle) return placement.bounds();
    Bounds bounds = placement.bounds();
    // The margin covers the rounding error of transforming a ray into the instance's space.
    const float margin = 1e-6F * maxComponent(glm::max(glm::abs(bounds.min), glm::abs(bounds.max)));
    if (placement.kind == Kind::Mesh) {
        bounds = {};
        for (const Bounds& box : meshes.of(*placement.mesh).bvh->cover)
            bounds.grow(box.transformed(placement.worldFromObject));
    }
    return {bounds.min - margin, bounds.max + margin};
}

void addTriangle(TopLevel& top, const Placement& triangle) {
    GeometryRecords& records = top.records;
    uint corners = gpu::NONE;
    if (triangle.colors || (triangle.uvs && triangle.details)) {
        corners = static_cast<uint>(top.at.corners + records.corners.size());
        records.corners.push_back({uvec3(0, 1, 2) + static_cast<uint>(top.at.vertices + records.vertices.size())});
        for (int i = 0; i < 3; ++i) {
            records.vertices.push_back({.uvs = {triangle.uvs ? (*triangle.uvs)[i] : vec2(0), 0, 0},
                                        .color = packHalves({triangle.colors ? (*triangle.colors)[i] : Color(1), 1})});
        }
        top.features.add(gpu::FEATURE_COLORS, triangle.colors.has_value());
    }
    records.primitives.push_back(packTriangle(triangle.vertices, 0, 0, corners));
}

void addInstance(TopLevel& top, const Placement& placement, const MeshLibrary& meshes) {
    const mat4 rows = glm::transpose(placement.worldFromObject);
    const uint flags = placement.owner << gpu::INSTANCE_OWNER_SHIFT |
                       (placement.catchesShadows ? gpu::INSTANCE_CATCHER : 0) |
                       (placement.usesMeshMaterials ? gpu::INSTANCE_MESH_MATERIALS : 0);
    gpu::Instance& instance =
        top.instances.emplace_back(gpu::Instance{gpu::SHAPE_TRIANGLE, 0, placement.material, flags, rows[0], rows[1],
                                                 rows[2], placement.details.value_or(gpu::NONE), placement.part});
    if (placement.kind == Kind::Triangle) return addTriangle(top, placement);

    mat4 inverseRows = glm::inverse(glm::dmat4(rows));
    // The shader recognises a triangle by a small integer in this word. As a float that is +0 or a denormal, so such a
    // value is stored as -0 here (see gpu::Primitive).
    if (std::bit_cast<uint>(inverseRows[1].w) < gpu::MOST_MESH_MATERIALS) inverseRows[1].w = -0.0F;
    top.records.primitives.push_back({glm::floatBitsToUint(inverseRows[0]), glm::floatBitsToUint(inverseRows[1]),
                                      glm::floatBitsToUint(inverseRows[2])});
    if (placement.kind == Kind::Mesh) {
        instance.shape = gpu::SHAPE_MESH;
        instance.root = static_cast<uint>(meshes.of(*placement.mesh).at.nodes);
        top.features.add(gpu::FEATURE_MESHES)
            .add(gpu::FEATURE_NORMALS, !placement.mesh->normals.empty())
            .add(gpu::FEATURE_COLORS, !placement.mesh->colors.empty());
    } else {
        instance.shape = placement.kind == Kind::Sphere ? gpu::SHAPE_SPHERE : gpu::SHAPE_PLANE;
        top.features.add(placement.kind == Kind::Sphere ? gpu::FEATURE_SPHERES : gpu::FEATURE_PLANES);
    }
}

// Whether two triangles are the halves of a flat quad, in the order that gpu::STARTS_QUAD describes.
bool formQuad(const Placement& first, const Placement& second) {
    if (first.kind != Kind::Triangle || second.kind != Kind::Triangle) return false;
    const auto& [a, b, c] = first.vertices;
    const vec3 d = second.vertices[2];
    return second.vertices == std::array{a, c, d} &&
           glm::distance(glm::normalize(areaVector(a, b, c)), glm::normalize(areaVector(a, c, d))) < 1e-5;
}

}  // namespace

bool TopLevel::mayHaveRoofOver(vec3 point) const {
    const Bounds above{point, {point.x, infinity, point.z}};
    return std::ranges::any_of(cover, [&](const Bounds& box) { return !box.intersection(above).empty(); });
}

TopLevel packTopLevel(const std::vector<Placement>& placements, const MeshLibrary& meshes) {
    std::vector<uint> bounded;
    std::vector<uint> planes;
    for (uint i = 0; i < placements.size(); ++i) (placements[i].kind == Kind::Plane ? planes : bounded).push_back(i);
    std::vector<Reference> references;
    references.reserve(bounded.size());
    for (const uint i : bounded) references.push_back({tightBounds(placements[i], meshes), i});
    const WideBvh bvh = buildWideBvh(std::move(references), instanceCost);

    TopLevel top{
        .at = meshes.end(), .firstPlane = static_cast<uint>(bounded.size()), .depth = bvh.depth, .cover = bvh.cover};
    top.records.nodes = bvh.relocated(top.at.nodes, top.at.primitives);
    top.placementOf = bvh.order;
    top.placementOf.insert(top.placementOf.end(), planes.begin(), planes.end());
    for (const uint i : top.placementOf) addInstance(top, placements[i], meshes);
    for (size_t i = 0; i + 1 < bounded.size(); ++i) {
        if (formQuad(placements[bvh.order[i]], placements[bvh.order[i + 1]]))
            top.records.primitives[i].b.w = gpu::STARTS_QUAD;
    }
    for (const auto& entry : meshes.entries()) top.depth = std::max(top.depth, bvh.depth + entry.bvh->depth);
    return top;
}

}  // namespace lucida
