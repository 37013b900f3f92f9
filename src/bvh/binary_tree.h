#pragma once

#include <span>
#include <vector>

#include "core/bounds.h"

namespace lucida {

// A tree with one box in each leaf, stored depth first.
struct BinaryTree {
    struct Node {
        Bounds bounds;
        uint first = 0;  // the boxes below it, in `order`
        uint count = 0;
    };

    std::vector<Node> nodes;
    std::vector<uint> order;

    static size_t left(size_t node) { return node + 1; }
    size_t right(size_t node) const { return node + 2 * size_t{nodes[left(node)].count}; }
};

// By the binned surface area heuristic (Wald 2007), on all cores. `boxes` must not be empty.
BinaryTree buildBinaryTree(std::span<const Bounds> boxes);

}  // namespace lucida
