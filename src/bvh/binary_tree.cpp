#include "bvh/binary_tree.h"

#include <optional>

#include "core/parallel.h"

namespace lucida {
namespace {

// From this depth on, nodes are split in half by count and not by the SAH, which bounds the depth for any input.
constexpr int deepestHeuristicSplit = 48;

// A subtree that is still to be built.
struct Branch {
    std::span<Reference> references;
    size_t spare = 0;  // the number of references that spatial splits may add to it
    int depth = 0;
};

// Whether a ray through the node meets several of its boxes, on average. On a finely tessellated surface it does not.
bool isCrowded(std::span<const Reference> references, const Bounds& bounds) {
    double area = 0;
    for (const Reference& reference : references) area += reference.box.halfArea();
    return area > 3 * bounds.halfArea();
}

// An empty tree that can take the branch without growing, which would leave its old nodes behind in the heap.
BinaryTree roomFor(const Branch& branch) {
    BinaryTree tree;
    tree.nodes.reserve(2 * (branch.references.size() + branch.spare));
    return tree;
}

void append(BinaryTree& tree, const BinaryTree& more) {
    for (BinaryTree::Node node : more.nodes) {
        node.first += static_cast<uint>(tree.order.size());
        tree.nodes.push_back(node);
    }
    tree.order.insert(tree.order.end(), more.order.begin(), more.order.end());
}

class Builder {
public:
    Builder(const CornersOf& cornersOf, float leastOverlap) : cornersOf_(cornersOf), leastOverlap_(leastOverlap) {}

    // Appends the branch's nodes and leaves to the tree.
    void build(BinaryTree& tree, const Branch& branch) const {
        Bounds bounds;
        Bounds centers;
        for (const Reference& reference : branch.references) {
            bounds.grow(reference.box);
            centers.grow(reference.box.center());
        }
        const size_t node = tree.nodes.size();
        tree.nodes.push_back({bounds, static_cast<uint>(tree.order.size())});
        if (branch.references.size() == 1) {
            tree.order.push_back(branch.references[0].index);
        } else {
            divide(tree, branch, bounds, centers);
        }
        tree.nodes[node].count = static_cast<uint>(tree.order.size()) - tree.nodes[node].first;
    }

private:
    void divide(BinaryTree& tree, const Branch& branch, const Bounds& bounds, const Bounds& centers) const {
        const std::span<Reference> all = branch.references;
        size_t onLeft = all.size() / 2;
        if (all.size() > 2 && branch.depth < deepestHeuristicSplit) {
            const Split split = findObjectSplit(all, centers);
            if (split.cost < infinity) {
                if (auto sides = cheaperPieces(branch, bounds, split))
                    return buildChildren(tree, branch, (*sides)[0], (*sides)[1]);
                applyObjectSplit(split, all);
                onLeft = split.left.count;
            }
        }
        buildChildren(tree, branch, all.first(onLeft), all.subspan(onLeft));
    }

    // The two sides of a spatial split, if there is one that beats the object split. The search is slow, so it is made
    // only in a crowded node whose sides would overlap deeply.
    std::optional<std::array<std::vector<Reference>, 2>> cheaperPieces(const Branch& branch, const Bounds& bounds,
                                                                       const Split& object) const {
        const Bounds overlap = object.left.bounds.intersection(object.right.bounds);
        if (branch.spare == 0 || overlap.size()[object.axis] < 0.1F * bounds.size()[object.axis] ||
            overlap.halfArea() < leastOverlap_ || !isCrowded(branch.references, bounds))
            return std::nullopt;
        // The SAH supposes that a ray goes on through the whole node. In a crowd it soon stops, and if the sides do not
        // overlap it never has to look at the far one. So a spatial split may seem somewhat dearer.
        constexpr float allowance = 1.2F;
        const Split spatial = findSpatialSplit(branch.references, bounds, cornersOf_);
        if (spatial.cost >= allowance * object.cost ||
            spatial.left.count + spatial.right.count > branch.references.size() + branch.spare)
            return std::nullopt;
        auto sides = applySpatialSplit(spatial, branch.references, cornersOf_);
        if (sides[0].empty() || sides[1].empty()) return std::nullopt;
        return sides;
    }

    void buildChildren(BinaryTree& tree, const Branch& parent, std::span<Reference> left,
                       std::span<Reference> right) const {
        const size_t count = left.size() + right.size();
        const size_t spare = parent.spare + parent.references.size() - count;
        const Branch first{left, spare * left.size() / count, parent.depth + 1};
        const Branch second{right, spare - first.spare, parent.depth + 1};
        if (count < 50'000) {
            build(tree, first);
            return build(tree, second);
        }
        // The place of the second child's nodes is known only when the first child is complete.
        BinaryTree apart = roomFor(second);
        forkJoin(
            count, [&] { build(tree, first); }, [&] { build(apart, second); });
        append(tree, apart);
    }

    const CornersOf& cornersOf_;
    float leastOverlap_;  // too few rays meet a smaller one for a spatial split to matter
};

}  // namespace

BinaryTree buildBinaryTree(std::vector<Reference> references, const Cutting& cutting) {
    Bounds all;
    for (const Reference& reference : references) all.grow(reference.box);
    const Branch whole{references, cutting.spare};
    BinaryTree tree = roomFor(whole);
    Builder(cutting.cornersOf, 1e-5F * all.halfArea()).build(tree, whole);
    return tree;
}

}  // namespace lucida
