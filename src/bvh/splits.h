#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <vector>

#include "core/bounds.h"

namespace lucida {

// A primitive, or the part of a triangle that lies within the box.
struct Reference {
    Bounds box;
    uint index = 0;
};

using CornersOf = std::function<std::array<vec3, 3>(uint triangle)>;

// The references on one side of a split.
struct Side {
    Bounds bounds;
    uint count = 0;

    void add(const Side& more) {
        bounds.grow(more.bounds);
        count += more.count;
    }
    float cost() const { return bounds.halfArea() * static_cast<float>(count); }
};

// Equal intervals that divide a box along each axis.
class Binning {
public:
    static constexpr int mostBins = 16;

    Binning(const Bounds& box, size_t bins)
        : count_(static_cast<int>(std::min<size_t>(mostBins, bins))),
          origin_(box.min),
          scale_(0.9999F * static_cast<float>(count_) / glm::max(box.size(), 1e-30F)) {}

    int count() const { return count_; }
    glm::ivec3 of(vec3 point) const { return {(point - origin_) * scale_}; }
    float beginningOf(int bin, int axis) const { return origin_[axis] + static_cast<float>(bin) / scale_[axis]; }

private:
    int count_;
    vec3 origin_;
    vec3 scale_;
};

// A boundary between two bins that divides a node. Its cost is by the surface area heuristic (SAH), and is infinite if
// no boundary has references on both sides.
struct Split {
    Binning binning;
    float cost = infinity;
    int axis = 0;
    int firstRight = 0;
    Side left;
    Side right;
};

// An object split gives each reference to the side on which its centre lies (Wald 2007), so the sides may overlap.
Split findObjectSplit(std::span<const Reference> references, const Bounds& centers);
// Moves those of the left side to the front.
void applyObjectSplit(const Split& split, std::span<Reference> references);

// A spatial split cuts the triangles that cross its plane, and gives each side a piece (Stich, Friedrich and Dietrich
// 2009). That pays where triangles are long or large beside their neighbours, as in CAD models and foliage.
Split findSpatialSplit(std::span<const Reference> references, const Bounds& bounds, const CornersOf& cornersOf);
std::array<std::vector<Reference>, 2> applySpatialSplit(const Split& split, std::span<const Reference> references,
                                                        const CornersOf& cornersOf);

}  // namespace lucida
