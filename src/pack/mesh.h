#pragma once

#include <map>
#include <memory>

#include "bvh/wide_bvh.h"
#include "scene/layout.h"

namespace lucida {

// Positions in, or lengths of, the geometry tables.
struct GeometryOffsets {
    size_t nodes = 0;
    size_t primitives = 0;
    size_t corners = 0;
    size_t vertices = 0;
};

// A stretch of each geometry table.
struct GeometryRecords {
    std::vector<gpu::BvhNode> nodes;
    std::vector<gpu::Primitive> primitives;
    std::vector<gpu::Corners> corners;
    std::vector<gpu::Vertex> vertices;
};

// The meshes in use, each with its tree and its place at the start of the geometry tables.
class MeshLibrary {
public:
    struct Entry {
        std::shared_ptr<const Mesh> mesh;
        std::shared_ptr<const WideBvh> bvh;  // its order names triangles, some more than once
        std::vector<bool> usesMaterial;      // by the mesh's own index
        GeometryOffsets at;
    };

    // Builds trees for the meshes that are new. Returns whether the set has changed.
    bool update(const std::vector<Placement>& placements);
    // Takes over the trees of another library, which may have been built on another thread.
    void learnFrom(const MeshLibrary& other) { built_.insert(other.built_.begin(), other.built_.end()); }

    const std::vector<Entry>& entries() const { return entries_; }
    const Entry& of(const Mesh& mesh) const { return entries_[indices_.at(&mesh)]; }
    GeometryOffsets end() const { return end_; }

private:
    std::vector<Entry> entries_;
    std::map<const Mesh*, size_t> indices_;
    GeometryOffsets end_;
    std::map<const Mesh*, Entry> built_;  // also of meshes that are hidden, or that an undo may bring back
};

GeometryRecords packMesh(const MeshLibrary::Entry& entry);

gpu::Primitive packTriangle(const std::array<vec3, 3>& corners, uint index, uint material, uint cornersIndex);
uvec2 packHalves(vec4 values);

}  // namespace lucida
