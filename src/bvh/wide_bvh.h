#pragma once

#include <vector>

#include "bvh/binary_tree.h"
#include "core/gpu.h"

namespace lucida {

// A compressed eight-wide BVH (Ylitie, Karras and Laine 2017), in the form that the shaders traverse. It is used for
// the meshes and for the top level. Node 0 is the root.
struct WideBvh {
    std::vector<gpu::BvhNode> nodes;
    std::vector<uint> order;    // the Reference::index of each primitive, in leaf order
    std::vector<Bounds> cover;  // a few boxes that cover everything, for tight bounds after a rotation
    int depth = 0;

    // Returns the nodes with their indices adjusted for a BVH whose nodes and primitives start at these offsets in the
    // GPU tables.
    std::vector<gpu::BvhNode> relocated(size_t firstNode, size_t firstPrimitive) const;
};

// Builds a binary BVH and collapses it into a wide one. `primitiveCost` is the SAH cost of testing one primitive,
// relative to testing one node.
WideBvh buildWideBvh(std::vector<Reference> references, float primitiveCost, const Cutting& cutting = {});

}  // namespace lucida
