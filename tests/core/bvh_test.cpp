#include "bvh/binary_tree.h"
#include "support/support.h"

namespace lucida::test {
namespace {

using Triangles = std::vector<std::array<vec3, 3>>;

BinaryTree treeOf(const Triangles& triangles, size_t spare) {
    std::vector<Reference> references(triangles.size());
    for (uint i = 0; i < triangles.size(); ++i) {
        references[i].index = i;
        for (const vec3 corner : triangles[i]) references[i].box.grow(corner);
    }
    return buildBinaryTree(std::move(references), {[&](uint i) { return triangles[i]; }, spare});
}

// Large triangles that cut through each other, as the cards of a tree do.
Triangles thicket(vec3 center) {
    Random random(1);
    Triangles triangles(300);
    for (auto& corners : triangles) {
        const vec3 middle = center + random.point(1);
        for (vec3& corner : corners) corner = middle + random.point(0.6F);
    }
    return triangles;
}

// The leaves whose boxes hold the point, as indices of triangles.
void findAround(const BinaryTree& tree, size_t node, glm::dvec3 point, std::vector<uint>& found) {
    const BinaryTree::Node& own = tree.nodes[node];
    if (glm::clamp(point, glm::dvec3(own.bounds.min), glm::dvec3(own.bounds.max)) != point) return;
    if (own.count == 1) return found.push_back(tree.order[own.first]);
    findAround(tree, BinaryTree::left(node), point, found);
    findAround(tree, tree.right(node), point, found);
}

TEST(Bvh, ThePiecesOfATriangleCoverItUpToItsEdges) {
    Random random(2);
    for (const vec3 center : {vec3(0), vec3(3000, -500, 20)}) {
        const Triangles triangles = thicket(center);
        const BinaryTree tree = treeOf(triangles, 3000);
        ASSERT_GT(tree.order.size(), 3 * triangles.size());
        for (uint i = 0; i < 100'000; ++i) {
            const uint triangle = i % triangles.size();
            const auto corner = [&](uint k) { return glm::dvec3(triangles[triangle][(i / 300 + k) % 3]); };
            const glm::dvec3 onEdge = glm::mix(corner(0), corner(1), double{random.between(0.001F, 0.999F)});
            std::vector<uint> found;
            findAround(tree, 0, glm::mix(onEdge, corner(2), i % 7 == 0 ? random.between(0, 0.999F) : 0.0), found);
            ASSERT_GT(std::ranges::count(found, triangle), 0) << i;
        }
    }
}

TEST(Bvh, CuttingThinsOutTheBoxesAroundAPointInAThicket) {
    const auto boxesMet = [](size_t spare) {
        const BinaryTree tree = treeOf(thicket(vec3(0)), spare);
        EXPECT_LE(tree.order.size(), 300 + spare);
        Random random(3);
        std::vector<uint> found;
        for (int i = 0; i < 1000; ++i) findAround(tree, 0, random.point(1), found);
        return found.size();
    };
    EXPECT_LT(boxesMet(2400), boxesMet(0) * 2 / 3);
    EXPECT_LT(boxesMet(200), boxesMet(0));
}

TEST(Bvh, AnEvenSurfaceIsNotCutAndLargeHalvesAreJoinedInOrder) {
    Triangles triangles;
    const auto at = [](int x, int y) { return vec3(x, y, 5 * std::sin(0.05 * (x + y))); };
    for (int i = 0; i < 60'000; ++i) {
        const int x = i % 300;
        const int y = i / 300;
        triangles.push_back({at(x, y), at(x + 1, y), at(x, y + 1)});
    }
    const BinaryTree tree = treeOf(triangles, 100'000);
    EXPECT_EQ(tree.order.size(), triangles.size());
    for (uint i = 0; i < triangles.size(); i += 97) {
        std::vector<uint> found;
        findAround(tree, 0, (triangles[i][0] + triangles[i][1] + triangles[i][2]) / 3.0F, found);
        ASSERT_EQ(found, std::vector{i});
    }
}

}  // namespace
}  // namespace lucida::test
