#include "bvh/split_triangles.h"

namespace lucida {
namespace {

using Polygon = std::vector<glm::dvec3>;

constexpr int mostHalvings = 5;
constexpr size_t mostExtraBoxes = 2'000'000;

template <class Points>
Bounds boundsOf(const Points& points) {
    Bounds bounds;
    for (const vec3 point : points) bounds.grow(point);
    return bounds;
}

// Clips a polygon at an axis-aligned plane, keeping the part where side * (coordinate - position) >= 0.
Polygon clipped(const Polygon& polygon, int axis, double position, double side) {
    Polygon part;
    for (size_t i = 0; i < polygon.size(); ++i) {
        const glm::dvec3 a = polygon[i];
        const glm::dvec3 b = polygon[(i + 1) % polygon.size()];
        const double from = side * (a[axis] - position);
        const double to = side * (b[axis] - position);
        if (from >= 0) part.push_back(a);
        if (from * to < 0) part.push_back(glm::mix(a, b, from / (from - to)));
    }
    return part;
}

// Cuts the polygon in half along its longest axis, recursing `halvings` times, and appends each piece's box. The boxes
// are padded against rounding, but not beyond `whole`, the box of the entire triangle.
void addPieces(const Polygon& polygon, int halvings, const Bounds& whole, std::vector<Bounds>& boxes) {
    const Bounds box = boundsOf(polygon);
    if (halvings == 0) {
        const float rounding = 2e-7F * maxComponent(glm::max(glm::abs(box.min), glm::abs(box.max)));
        return boxes.push_back({glm::max(box.min - rounding, whole.min), glm::min(box.max + rounding, whole.max)});
    }
    const vec3 size = box.size();
    const int axis = size.x == maxComponent(size) ? 0 : size.y > size.z ? 1 : 2;
    for (const double side : {-1.0, 1.0}) {
        if (const Polygon part = clipped(polygon, axis, box.center()[axis], side); !part.empty())
            addPieces(part, halvings - 1, whole, boxes);
    }
}

// Returns how many times to halve a triangle. Each halving of a sliver roughly halves the total surface area of its
// boxes. That pays while the area is well above `ideal`, which comes from the triangle's projections onto the three
// coordinate planes. It also stops at the area `smallest`, so that only triangles that are large for their mesh are
// split.
int halvingsOf(const std::array<vec3, 3>& corners, float smallest) {
    const vec3 shadows = glm::abs(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    const float ideal = shadows.x + shadows.y + shadows.z;
    float area = boundsOf(corners).halfArea();
    int halvings = 0;
    for (; halvings < mostHalvings && area > 4 * ideal && area > smallest; ++halvings) area /= 2;
    return halvings;
}

}  // namespace

TriangleBoxes boundTriangles(size_t count, const std::function<std::array<vec3, 3>(size_t)>& cornersOf) {
    Bounds all;
    for (size_t i = 0; i < count; ++i) all.grow(boundsOf(cornersOf(i)));
    float smallest = 16 * all.halfArea() / static_cast<float>(count) + 1e-30F;
    const auto extraBoxes = [&] {
        size_t extra = 0;
        for (size_t i = 0; i < count; ++i) extra += (size_t{1} << halvingsOf(cornersOf(i), smallest)) - 1;
        return extra;
    };
    while (count << mostHalvings > mostExtraBoxes && extraBoxes() > mostExtraBoxes) smallest *= 2;

    TriangleBoxes result;
    result.boxes.reserve(count);
    for (uint i = 0; i < count; ++i) {
        const auto corners = cornersOf(i);
        if (const int halvings = halvingsOf(corners, smallest); halvings > 0) {
            addPieces({corners.begin(), corners.end()}, halvings, boundsOf(corners), result.boxes);
        } else {
            result.boxes.push_back(boundsOf(corners));
        }
        result.triangles.resize(result.boxes.size(), i);
    }
    return result;
}

}  // namespace lucida
