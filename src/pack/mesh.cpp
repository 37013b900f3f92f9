#include "pack/mesh.h"

#include <glm/gtc/packing.hpp>

#include "core/parallel.h"

namespace lucida {
namespace {

constexpr float triangleCost = 1;  // SAH cost of a triangle test, relative to a node test

bool hasAttributes(const Mesh& mesh) {
    return !(mesh.normals.empty() && mesh.tangents.empty() && mesh.colors.empty() && mesh.uvs[0].empty() &&
             mesh.uvs[1].empty());
}

// How many pieces the BVHs may add for each triangle by cutting. The meshes share one budget, so that a large model
// needs little more memory or time for it.
double piecesPerTriangle(const std::vector<MeshLibrary::Entry>& entries) {
    constexpr double mostPieces = 2e6;
    double triangles = 0;
    for (const MeshLibrary::Entry& entry : entries) triangles += static_cast<double>(entry.mesh->triangles.size());
    return std::min(8.0, mostPieces / triangles);
}

void build(MeshLibrary::Entry& entry, double pieces) {
    const Mesh& mesh = *entry.mesh;
    std::vector<Reference> references(mesh.triangles.size());
    for (uint i = 0; i < mesh.triangles.size(); ++i) {
        const uint material = mesh.materialOf(i);
        if (material >= entry.usesMaterial.size()) entry.usesMaterial.resize(material + 1);
        entry.usesMaterial[material] = true;
        references[i].index = i;
        for (const vec3 corner : mesh.corners(i)) references[i].box.grow(corner);
    }
    reportProgress(1, 4);
    const Cutting cutting{[&](uint triangle) { return mesh.corners(triangle); },
                          static_cast<size_t>(pieces * static_cast<double>(references.size()))};
    entry.bvh = std::make_shared<WideBvh>(buildWideBvh(std::move(references), triangleCost, cutting));
}

template <class T>
T valueOr(const std::vector<T>& values, size_t index, T fallback) {
    return values.empty() ? fallback : values[index];
}

gpu::Vertex packVertex(const Mesh& mesh, size_t i) {
    const vec4 tangent = valueOr(mesh.tangents, i, vec4(0));
    return {
        .normal = valueOr(mesh.normals, i, vec3(0)),
        .uvs = vec4(valueOr(mesh.uvs[0], i, vec2(0)), valueOr(mesh.uvs[1], i, vec2(0))),
        .color = packHalves(valueOr(mesh.colors, i, vec4(1))),
        .tangent = {glm::packSnorm2x16({tangent.x, tangent.y}), glm::packSnorm2x16({tangent.z, tangent.w})},
    };
}

}  // namespace

bool MeshLibrary::update(const std::vector<Placement>& placements) {
    std::vector<Entry> entries;
    std::map<const Mesh*, size_t> indices;
    bool anyNew = false;
    for (const Placement& placement : placements) {
        const std::shared_ptr<const Mesh>& mesh = placement.mesh;
        if (!mesh || !indices.try_emplace(mesh.get(), entries.size()).second) continue;
        entries.push_back(built_.contains(mesh.get()) ? built_.at(mesh.get()) : Entry{mesh});
        anyNew |= !indices_.contains(mesh.get());
    }
    if (!anyNew && entries.size() == entries_.size()) return false;

    const double pieces = piecesPerTriangle(entries);
    parallelFor(entries.size(), [&](size_t i) {
        if (!entries[i].bvh) build(entries[i], pieces);
    });
    end_ = {};
    for (Entry& entry : entries) {
        built_.try_emplace(entry.mesh.get(), entry);
        entry.at = end_;
        end_.nodes += entry.bvh->nodes.size();
        end_.primitives += entry.bvh->order.size();
        end_.corners += hasAttributes(*entry.mesh) ? entry.mesh->triangles.size() : 0;
        end_.vertices += hasAttributes(*entry.mesh) ? entry.mesh->positions.size() : 0;
    }
    entries_ = std::move(entries);
    indices_ = std::move(indices);
    std::erase_if(built_, [](const auto& each) { return each.second.mesh.use_count() == 1; });
    return true;
}

GeometryRecords packMesh(const MeshLibrary::Entry& entry) {
    const Mesh& mesh = *entry.mesh;
    const bool attributes = hasAttributes(mesh);
    GeometryRecords records{.nodes = entry.bvh->relocated(entry.at.nodes, entry.at.primitives)};
    records.primitives.reserve(entry.bvh->order.size());
    for (const uint i : entry.bvh->order) {
        const uint corners = attributes ? static_cast<uint>(entry.at.corners) + i : gpu::NONE;
        records.primitives.push_back(packTriangle(mesh.corners(i), i, mesh.materialOf(i), corners));
    }
    if (!attributes) return records;
    records.corners.reserve(mesh.triangles.size());
    for (const uvec3 triangle : mesh.triangles)
        records.corners.push_back({triangle + static_cast<uint>(entry.at.vertices)});
    records.vertices.reserve(mesh.positions.size());
    for (size_t i = 0; i < mesh.positions.size(); ++i) records.vertices.push_back(packVertex(mesh, i));
    return records;
}

gpu::Primitive packTriangle(const std::array<vec3, 3>& corners, uint index, uint material, uint cornersIndex) {
    return {{glm::floatBitsToUint(corners[0]), index},
            {glm::floatBitsToUint(corners[1]), material},
            {glm::floatBitsToUint(corners[2]), cornersIndex}};
}

uvec2 packHalves(vec4 values) {
    return {glm::packHalf2x16({values.x, values.y}), glm::packHalf2x16({values.z, values.w})};
}

}  // namespace lucida
