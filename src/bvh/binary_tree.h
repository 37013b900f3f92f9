#pragma once

#include <vector>

#include "bvh/splits.h"

namespace lucida {

// A binary BVH with one reference in each leaf, which is the first step in building a WideBvh. The nodes are stored in
// depth-first order, so a node's children are found without storing their indices.
struct BinaryTree {
    struct Node {
        Bounds bounds;
        uint first = 0;  // the subtree's primitives are order[first] to order[first + count - 1]
        uint count = 0;
    };

    std::vector<Node> nodes;
    std::vector<uint> order;  // the Reference::index of each leaf

    static size_t left(size_t node) { return node + 1; }
    size_t right(size_t node) const { return node + 2 * size_t{nodes[left(node)].count}; }
};

// Allows a tree of triangles to cut them, so that one may come to be in several leaves.
struct Cutting {
    CornersOf cornersOf;
    size_t spare = 0;  // the most references that it may add
};

// Builds the BVH on all cores. `references` must not be empty.
BinaryTree buildBinaryTree(std::vector<Reference> references, const Cutting& cutting);

}  // namespace lucida
