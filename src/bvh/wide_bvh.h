#pragma once

#include <span>
#include <vector>

#include "core/bounds.h"
#include "core/gpu.h"

namespace lucida {

// A compressed eight-wide tree (Ylitie, Karras and Laine 2017). Node 0 is the root.
struct WideBvh {
    std::vector<gpu::BvhNode> nodes;
    std::vector<uint> order;    // the box that each of the leaves' primitives stands for
    std::vector<Bounds> cover;  // a few boxes that hold everything, more tightly than one
    int depth = 0;

    // The nodes as they must read when they, and the primitives, lie further on in their tables.
    std::vector<gpu::BvhNode> relocated(size_t firstNode, size_t firstPrimitive) const;
};

// `primitiveCost` is that of testing one primitive, in node tests.
WideBvh buildWideBvh(std::span<const Bounds> boxes, float primitiveCost);

}  // namespace lucida
