#include "bvh/splits.h"

namespace lucida {
namespace {

using Bins = std::array<Side, Binning::mostBins>;

// Takes the cheapest boundary on this axis if it beats `best`. Each bin is given twice: as what it adds to a left side,
// and as what it adds to a right side.
void sweep(Split& best, int axis, const Bins& forLeft, const Bins& forRight) {
    Bins rights;
    Side side;
    for (int i = best.binning.count() - 1; i > 0; --i) {
        side.add(forRight[i]);
        rights[i] = side;
    }
    side = {};
    for (int i = 1; i < best.binning.count(); ++i) {
        side.add(forLeft[i - 1]);
        if (side.count == 0 || rights[i].count == 0) continue;
        if (const float cost = side.cost() + rights[i].cost(); cost < best.cost)
            best = {best.binning, cost, axis, i, side, rights[i]};
    }
}

// Bounds what the box holds of the triangle on each side of a plane. The points where the edges cross the plane are
// padded by their rounding error, so that no ray slips between the pieces.
std::array<Bounds, 2> cut(const std::array<vec3, 3>& corners, const Bounds& box, int axis, float plane) {
    std::array<Bounds, 2> pieces;
    for (int i = 0; i < 3; ++i) {
        const vec3 from = corners[i];
        const vec3 to = corners[i == 2 ? 0 : i + 1];
        if (from[axis] <= plane) pieces[0].grow(from);
        if (from[axis] >= plane) pieces[1].grow(from);
        if ((from[axis] < plane) == (to[axis] < plane)) continue;
        const vec3 point = from + (to - from) * ((plane - from[axis]) / (to[axis] - from[axis]));
        const vec3 rounding = 6e-7F * (glm::abs(from) + glm::abs(to));
        Bounds crossing{point - rounding, point + rounding};
        crossing.min[axis] = crossing.max[axis] = plane;
        for (Bounds& piece : pieces) piece.grow(crossing);
    }
    return {pieces[0].intersection(box), pieces[1].intersection(box)};
}

}  // namespace

Split findObjectSplit(std::span<const Reference> references, const Bounds& centers) {
    Split best{{centers, references.size() + 1}};
    std::array<Bins, 3> bins;
    for (const Reference& reference : references) {
        const glm::ivec3 bin = best.binning.of(reference.box.center());
        for (int axis = 0; axis < 3; ++axis) bins[axis][bin[axis]].add({reference.box, 1});
    }
    for (int axis = 0; axis < 3; ++axis) sweep(best, axis, bins[axis], bins[axis]);
    return best;
}

void applyObjectSplit(const Split& split, std::span<Reference> references) {
    std::partition(references.begin(), references.end(), [&](const Reference& reference) {
        return split.binning.of(reference.box.center())[split.axis] < split.firstRight;
    });
}

// A reference counts for a left side in the bin where it begins, and for a right side in the bin where it ends.
Split findSpatialSplit(std::span<const Reference> references, const Bounds& bounds, const CornersOf& cornersOf) {
    constexpr size_t bins = 8;  // a triangle is cut for each bin that it crosses, and more bins give no better tree
    Split best{{bounds, bins}};
    for (int axis = 0; axis < 3; ++axis) {
        Bins forLeft;
        Bins forRight;
        for (const Reference& reference : references) {
            const int first = best.binning.of(reference.box.min)[axis];
            const int last = best.binning.of(reference.box.max)[axis];
            const auto corners = first < last ? cornersOf(reference.index) : std::array<vec3, 3>();
            Bounds rest = reference.box;
            for (int bin = first; bin < last; ++bin) {
                const auto [piece, beyond] = cut(corners, rest, axis, best.binning.beginningOf(bin + 1, axis));
                forLeft[bin].bounds.grow(piece);
                rest = beyond;
            }
            forLeft[last].bounds.grow(rest);
            ++forLeft[first].count;
            ++forRight[last].count;
        }
        for (size_t bin = 0; bin < bins; ++bin) forRight[bin].bounds = forLeft[bin].bounds;
        sweep(best, axis, forLeft, forRight);
    }
    return best;
}

std::array<std::vector<Reference>, 2> applySpatialSplit(const Split& split, std::span<const Reference> references,
                                                        const CornersOf& cornersOf) {
    const float plane = split.binning.beginningOf(split.firstRight, split.axis);
    std::array<std::vector<Reference>, 2> sides;
    sides[0].reserve(split.left.count);
    sides[1].reserve(split.right.count);
    for (const Reference& reference : references) {
        const bool reachesRight = split.binning.of(reference.box.max)[split.axis] >= split.firstRight;
        if (!reachesRight || split.binning.of(reference.box.min)[split.axis] >= split.firstRight) {
            sides[reachesRight ? 1 : 0].push_back(reference);
            continue;
        }
        const std::array<Bounds, 2> pieces = cut(cornersOf(reference.index), reference.box, split.axis, plane);
        for (int side = 0; side < 2; ++side) {
            if (!pieces[side].empty()) sides[side].push_back({pieces[side], reference.index});
        }
    }
    return sides;
}

}  // namespace lucida
