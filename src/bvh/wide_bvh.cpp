#include "bvh/wide_bvh.h"

#include <algorithm>
#include <array>

#include "core/parallel.h"

namespace lucida {
namespace {

constexpr int width = 8;
constexpr uint largestLeaf = 3;
constexpr int coverDepth = 6;

// Collapses a binary BVH into the wide BVH with the lowest SAH cost. Dynamic programming decides which binary nodes
// become wide nodes, which become leaves, and which are dissolved into their parents.
class Collapse {
public:
    Collapse(const BinaryTree& tree, float primitiveCost)
        : tree_(tree), primitiveCost_(primitiveCost), costs_(tree.nodes.size()) {
        solve(0);
    }

    bool isLeaf(size_t node) const { return leafCost(node) <= costs_[node][0]; }

    // Returns the binary nodes that become the children of the wide node made from `node`.
    std::vector<size_t> children(size_t node) const {
        std::vector<size_t> found;
        found.reserve(width);
        gather(node, width, found);
        return found;
    }

private:
    struct Share {
        float cost = infinity;
        int left = 1;
    };

    float leafCost(size_t node) const {
        const BinaryTree::Node& n = tree_.nodes[node];
        return n.count <= largestLeaf ? n.bounds.halfArea() * static_cast<float>(n.count) * primitiveCost_ : infinity;
    }

    // Finds the cheapest way to divide `slots` child slots of a wide node between the two subtrees of `node`.
    Share share(size_t node, int slots) const {
        const auto& left = costs_[BinaryTree::left(node)];
        const auto& right = costs_[tree_.right(node)];
        Share best;
        for (int i = 1; i < slots; ++i) {
            if (const float cost = left[i - 1] + right[slots - i - 1]; cost < best.cost) best = {cost, i};
        }
        return best;
    }

    void solve(size_t node) {
        const BinaryTree::Node& n = tree_.nodes[node];
        auto& costs = costs_[node];
        if (n.count == 1) return costs.fill(leafCost(node));
        forkJoin(
            n.count, [&] { solve(BinaryTree::left(node)); }, [&] { solve(tree_.right(node)); });
        costs[0] = std::min(leafCost(node), n.bounds.halfArea() + share(node, width).cost);
        for (int slots = 2; slots < width; ++slots) costs[slots - 1] = std::min(costs[0], share(node, slots).cost);
    }

    void gather(size_t node, int slots, std::vector<size_t>& found) const {
        if (slots == 1 || tree_.nodes[node].count == 1) return found.push_back(node);
        const Share best = share(node, slots);
        if (slots < width && costs_[node][0] < best.cost) return found.push_back(node);
        gather(BinaryTree::left(node), best.left, found);
        gather(tree_.right(node), slots - best.left, found);
    }

    const BinaryTree& tree_;
    float primitiveCost_;
    // costs_[node][i] is the lowest SAH cost of the node's subtree when it may occupy at most i + 1 child slots.
    std::vector<std::array<float, width - 1>> costs_;
};

constexpr size_t emptySlot = std::numeric_limits<size_t>::max();
using Slots = std::array<size_t, width>;

// Each of the eight slots stands for an octant. This greedily gives each child the slot that best matches its direction
// from the parent's centre. Traversal can then visit the children roughly front to back using only the signs of the
// ray's direction.
Slots assignSlots(const BinaryTree& tree, vec3 middle, std::vector<size_t> children) {
    Slots slots;
    slots.fill(emptySlot);
    while (!children.empty()) {
        float best = -infinity;
        auto bestChild = children.begin();
        int bestSlot = 0;
        for (auto child = children.begin(); child != children.end(); ++child) {
            const vec3 d = tree.nodes[*child].bounds.center() - middle;
            for (int slot = 0; slot < width; ++slot) {
                const float fit =
                    ((slot & 4) != 0 ? d.x : -d.x) + ((slot & 2) != 0 ? d.y : -d.y) + ((slot & 1) != 0 ? d.z : -d.z);
                if (slots[slot] == emptySlot && fit > best) {
                    best = fit;
                    bestChild = child;
                    bestSlot = slot;
                }
            }
        }
        slots[bestSlot] = *bestChild;
        children.erase(bestChild);
    }
    return slots;
}

void setByte(uvec2& bytes, int slot, uint value) {
    bytes[slot / 4] |= value << (8 * (slot % 4));
}

// Stores the children's boxes as 8-bit coordinates, rounded outwards. Their grid starts at the parent's lower corner,
// and its step is a power of two large enough for 255 steps to span the parent.
void quantise(gpu::BvhNode& node, const BinaryTree& tree, const Bounds& parent, const Slots& slots) {
    node.origin = parent.min;
    const std::array lows{&node.lowX, &node.lowY, &node.lowZ};
    const std::array highs{&node.highX, &node.highY, &node.highZ};
    for (int axis = 0; axis < 3; ++axis) {
        const double origin = parent.min[axis];
        int exponent = 0;
        std::frexp(std::max((parent.max[axis] - origin) / 255, 1e-30), &exponent);
        node.exponentsAndInnerMask |= static_cast<uint>(exponent + 127) << (8 * axis);
        const double perStep = std::ldexp(1.0, -exponent);
        for (int slot = 0; slot < width; ++slot) {
            if (slots[slot] == emptySlot) continue;
            const Bounds& box = tree.nodes[slots[slot]].bounds;
            setByte(*lows[axis], slot, static_cast<uint>((box.min[axis] - origin) * perStep));
            setByte(*highs[axis], slot, static_cast<uint>(std::ceil((box.max[axis] - origin) * perStep)));
        }
    }
}

// Writes the wide node for the binary node `source` to bvh.nodes[index], and then appends its descendants. See
// gpu::BvhNode for the encoding.
void emit(WideBvh& bvh, size_t index, int depth, const BinaryTree& tree, const Collapse& collapse, size_t source) {
    const Bounds& bounds = tree.nodes[source].bounds;
    const Slots slots = assignSlots(tree, bounds.center(), collapse.children(source));
    gpu::BvhNode node{.firstChild = static_cast<uint>(bvh.nodes.size()),
                      .firstPrimitive = static_cast<uint>(bvh.order.size())};
    quantise(node, tree, bounds, slots);

    std::vector<size_t> inner;
    for (int slot = 0; slot < width; ++slot) {
        if (slots[slot] == emptySlot) continue;
        const BinaryTree::Node& child = tree.nodes[slots[slot]];
        if (collapse.isLeaf(slots[slot])) {
            setByte(node.meta, slot,
                    ((1U << child.count) - 1) << 5 | (static_cast<uint>(bvh.order.size()) - node.firstPrimitive));
            bvh.order.insert(bvh.order.end(), tree.order.begin() + child.first,
                             tree.order.begin() + child.first + child.count);
            std::sort(bvh.order.end() - child.count, bvh.order.end());  // this keeps a quad's halves in order
        } else {
            setByte(node.meta, slot, 1U << 5 | (24U + slot));
            node.exponentsAndInnerMask |= 1U << (24 + slot);
            inner.push_back(slots[slot]);
        }
    }
    bvh.nodes[index] = node;
    bvh.nodes.resize(bvh.nodes.size() + inner.size());
    bvh.depth = std::max(bvh.depth, depth);
    for (size_t i = 0; i < inner.size(); ++i) emit(bvh, node.firstChild + i, depth + 1, tree, collapse, inner[i]);
}

void collectCover(const BinaryTree& tree, size_t node, int levels, std::vector<Bounds>& cover) {
    if (levels == 0 || tree.nodes[node].count == 1) return cover.push_back(tree.nodes[node].bounds);
    collectCover(tree, BinaryTree::left(node), levels - 1, cover);
    collectCover(tree, tree.right(node), levels - 1, cover);
}

}  // namespace

std::vector<gpu::BvhNode> WideBvh::relocated(size_t firstNode, size_t firstPrimitive) const {
    std::vector<gpu::BvhNode> moved = nodes;
    for (gpu::BvhNode& node : moved) {
        node.firstChild += static_cast<uint>(firstNode);
        node.firstPrimitive += static_cast<uint>(firstPrimitive);
    }
    return moved;
}

WideBvh buildWideBvh(std::vector<Reference> references, float primitiveCost, const Cutting& cutting) {
    WideBvh bvh;
    bvh.nodes.resize(1);  // an empty BVH is a root without children, which every ray misses
    if (references.empty()) return bvh;
    const BinaryTree tree = buildBinaryTree(std::move(references), cutting);
    bvh.order.reserve(tree.order.size());
    emit(bvh, 0, 1, tree, Collapse(tree, primitiveCost), 0);
    collectCover(tree, 0, coverDepth, bvh.cover);
    return bvh;
}

}  // namespace lucida
