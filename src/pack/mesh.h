#pragma once

#include <map>
#include <memory>

#include "bvh/wide_bvh.h"
#include "scene/layout.h"

namespace lucida {

// An offset into each of the four GPU geometry tables, or the length of each. Both count records.
struct GeometryOffsets {
    size_t nodes = 0;
    size_t primitives = 0;
    size_t corners = 0;
    size_t vertices = 0;
};

// A contiguous range of records for each of the geometry tables.
struct GeometryRecords {
    std::vector<gpu::BvhNode> nodes;
    std::vector<gpu::Primitive> primitives;
    std::vector<gpu::Corners> corners;
    std::vector<gpu::Vertex> vertices;
};

// Keeps a BVH for each mesh in use, and assigns each mesh its range in the geometry tables. The meshes come first in
// those tables, and the top-level BVH follows them.
class MeshLibrary {
public:
    struct Entry {
        std::shared_ptr<const Mesh> mesh;
        std::shared_ptr<const WideBvh> bvh;  // its `order` holds triangle indices; a split triangle repeats
        std::vector<bool> usesMaterial;      // for each of the mesh's material indices, whether it occurs
        GeometryOffsets at;                  // where the mesh's records start
    };

    // Builds BVHs for the meshes that have none yet. Returns whether the set of meshes in use has changed.
    bool update(const std::vector<Placement>& placements);
    // Adds another library's BVHs to the cache, so that they can be built ahead of time on another thread.
    void adoptTrees(const MeshLibrary& other) { built_.insert(other.built_.begin(), other.built_.end()); }

    const std::vector<Entry>& entries() const { return entries_; }
    const Entry& of(const Mesh& mesh) const { return entries_[indices_.at(&mesh)]; }
    GeometryOffsets end() const { return end_; }

private:
    std::vector<Entry> entries_;
    std::map<const Mesh*, size_t> indices_;
    GeometryOffsets end_;
    // The cache of BVHs. It keeps a mesh for as long as anything else refers to it, so hidden meshes and those that an
    // undo may bring back need no rebuild.
    std::map<const Mesh*, Entry> built_;
};

GeometryRecords packMesh(const MeshLibrary::Entry& entry);

// `index` is the triangle's index in its mesh and `material` the mesh's own material index. `cornersIndex` points into
// the table of gpu::Corners, or is NONE if there are no vertex attributes.
gpu::Primitive packTriangle(const std::array<vec3, 3>& corners, uint index, uint material, uint cornersIndex);
uvec2 packHalves(vec4 values);

}  // namespace lucida
