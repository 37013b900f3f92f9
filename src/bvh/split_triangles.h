#pragma once

#include <array>
#include <functional>
#include <vector>

#include "core/bounds.h"

namespace lucida {

// The input for building a mesh's BVH: boxes that together cover all triangles.
struct TriangleBoxes {
    std::vector<Bounds> boxes;
    std::vector<uint> triangles;  // for each box, the index of its triangle
};

// Computes bounding boxes with early split clipping (Ernst and Greiner 2007). Most triangles get one box. A long, thin,
// diagonal triangle would fill very little of its box, so it is covered by several smaller ones.
TriangleBoxes boundTriangles(size_t count, const std::function<std::array<vec3, 3>(size_t)>& cornersOf);

}  // namespace lucida
