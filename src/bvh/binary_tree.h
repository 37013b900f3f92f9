#pragma once

#include <span>
#include <vector>

#include "core/bounds.h"

namespace lucida {

// A binary BVH with one input box in each leaf, which is the first step in building a WideBvh. The nodes are stored in
// depth-first order, so a node's children are found without storing their indices.
struct BinaryTree {
    struct Node {
        Bounds bounds;
        uint first = 0;  // the subtree's boxes are order[first] to order[first + count - 1]
        uint count = 0;
    };

    std::vector<Node> nodes;
    std::vector<uint> order;  // indices of the input boxes, in leaf order

    static size_t left(size_t node) { return node + 1; }
    size_t right(size_t node) const { return node + 2 * size_t{nodes[left(node)].count}; }
};

// Builds the BVH on all cores, using the binned surface area heuristic (SAH; Wald 2007). `boxes` must not be empty.
BinaryTree buildBinaryTree(std::span<const Bounds> boxes);

}  // namespace lucida
