#pragma once

#include <array>
#include <functional>
#include <vector>

#include "core/bounds.h"

namespace lucida {

// Boxes that together hold the triangles, and the triangle of each.
struct TriangleBoxes {
    std::vector<Bounds> boxes;
    std::vector<uint> triangles;
};

// A long, thin, slanted triangle fills little of its box and gets several (Ernst and Greiner 2007); most get one.
TriangleBoxes boundTriangles(size_t count, const std::function<std::array<vec3, 3>(size_t)>& cornersOf);

}  // namespace lucida
