#include "bvh/binary_tree.h"

#include <array>

#include "core/parallel.h"

namespace lucida {
namespace {

constexpr int mostBins = 16;
// From this depth on, nodes are split in half by count and not by the SAH, which bounds the depth for any input.
constexpr int deepestHeuristicSplit = 48;

struct Item {
    Bounds box;
    uint index = 0;
};

struct Bin {
    Bounds bounds;
    uint count = 0;

    void add(const Bounds& more, uint moreCount) {
        bounds.grow(more);
        count += moreCount;
    }
    float cost() const { return bounds.halfArea() * static_cast<float>(count); }
};

// Maps an item to its bin on each axis. The bins divide the bounds of the items' centres into equal intervals.
class Binning {
public:
    Binning(const Bounds& centers, size_t items)
        : count_(static_cast<int>(std::min<size_t>(mostBins, items + 1))),
          origin_(centers.min),
          scale_(0.9999F * static_cast<float>(count_) / glm::max(centers.size(), 1e-30F)) {}

    int count() const { return count_; }
    glm::ivec3 of(const Item& item) const { return {(item.box.center() - origin_) * scale_}; }

private:
    int count_;
    vec3 origin_;
    vec3 scale_;
};

// Partitions the items at the bin boundary with the lowest SAH cost. Returns how many belong to the left child, which
// come first, or 0 if no boundary separates their centres.
size_t splitBySurfaceArea(std::span<Item> items, const Bounds& centers) {
    const Binning binning(centers, items.size());
    std::array<std::array<Bin, 3>, mostBins> bins;
    for (const Item& item : items) {
        const glm::ivec3 bin = binning.of(item);
        for (int axis = 0; axis < 3; ++axis) bins[bin[axis]][axis].add(item.box, 1);
    }

    float bestCost = infinity;
    int bestAxis = 0;
    int firstRight = 0;
    for (int axis = 0; axis < 3; ++axis) {
        std::array<float, mostBins> rightCosts{};
        Bin side;
        for (int i = binning.count() - 1; i > 0; --i) {
            side.add(bins[i][axis].bounds, bins[i][axis].count);
            rightCosts[i] = side.count > 0 ? side.cost() : infinity;
        }
        side = {};
        for (int i = 1; i < binning.count(); ++i) {
            side.add(bins[i - 1][axis].bounds, bins[i - 1][axis].count);
            if (const float cost = side.cost() + rightCosts[i]; cost < bestCost) {
                bestCost = cost;
                bestAxis = axis;
                firstRight = i;
            }
        }
    }
    const auto isLeft = [&](const Item& item) { return binning.of(item)[bestAxis] < firstRight; };
    return std::partition(items.begin(), items.end(), isLeft) - items.begin();
}

void build(std::span<BinaryTree::Node> nodes, std::span<Item> items, uint first, int depth) {
    Bounds bounds;
    Bounds centers;
    for (const Item& item : items) {
        bounds.grow(item.box);
        centers.grow(item.box.center());
    }
    nodes[0] = {bounds, first, static_cast<uint>(items.size())};
    if (items.size() == 1) return;

    size_t split = items.size() > 2 && depth < deepestHeuristicSplit ? splitBySurfaceArea(items, centers) : 0;
    if (split == 0) split = items.size() / 2;
    forkJoin(
        items.size(), [&] { build(nodes.subspan(1), items.first(split), first, depth + 1); },
        [&] { build(nodes.subspan(2 * split), items.subspan(split), first + static_cast<uint>(split), depth + 1); });
}

}  // namespace

BinaryTree buildBinaryTree(std::span<const Bounds> boxes) {
    std::vector<Item> items(boxes.size());
    for (uint i = 0; i < items.size(); ++i) items[i] = {boxes[i], i};
    BinaryTree tree;
    tree.nodes.resize(2 * items.size() - 1);
    build(tree.nodes, items, 0, 0);
    tree.order.resize(items.size());
    std::ranges::transform(items, tree.order.begin(), &Item::index);
    return tree;
}

}  // namespace lucida
