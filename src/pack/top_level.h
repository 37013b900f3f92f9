#pragma once

#include "pack/features.h"
#include "pack/mesh.h"
#include "scene/layout.h"

namespace lucida {

// The top-level BVH, with one instance for each placement. Its records follow those of the meshes in the geometry
// tables, so moving an object rebuilds only this part.
struct TopLevel {
    GeometryOffsets at;  // where `records` start in the geometry tables
    GeometryRecords records;
    std::vector<gpu::Instance> instances;
    std::vector<uint> placementOf;  // for each instance, its index in Layout::placements
    uint firstPlane = 0;            // infinite planes are the last instances, and are not in the BVH
    int depth = 0;                  // the depth of this BVH plus that of the deepest mesh BVH
    std::vector<Bounds> cover;      // a few boxes around all but the planes
    Features features;

    bool mayHaveRoofOver(vec3 point) const;
};

TopLevel packTopLevel(const std::vector<Placement>& placements, const MeshLibrary& meshes);

}  // namespace lucida
