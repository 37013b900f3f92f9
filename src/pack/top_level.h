#pragma once

#include "pack/features.h"
#include "pack/mesh.h"
#include "scene/layout.h"

namespace lucida {

// The tree over all placements. Its records follow the meshes' in the geometry tables.
struct TopLevel {
    GeometryOffsets at;
    GeometryRecords records;
    std::vector<gpu::Instance> instances;
    std::vector<uint> placementOf;  // for each instance
    uint firstPlane = 0;
    int depth = 0;  // of the deepest way down both levels
    Features features;
};

TopLevel packTopLevel(const std::vector<Placement>& placements, const MeshLibrary& meshes);

}  // namespace lucida
