#include "io/model/polygon.h"

#include "core/error.h"
#include "core/input_limits.h"

namespace lucida {
namespace {

using glm::dvec2;
using glm::dvec3;

struct Corner {
    dvec2 point;
    size_t previous;
    size_t next;
};

double turn(dvec2 a, dvec2 b, dvec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// The polygon as a counter-clockwise ring in the coordinate plane nearest to its own.
std::vector<Corner> flatten(const Mesh& mesh, std::span<const uint> polygon) {
    const auto at = [&](size_t i) { return dvec3(mesh.positions[polygon[i]]); };
    dvec3 normal(0);
    for (size_t i = 2; i < polygon.size(); ++i) normal += areaVector(at(0), at(i - 1), at(i));
    const dvec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const size_t count = polygon.size();
    std::vector<Corner> ring(count);
    for (size_t i = 0; i < count; ++i) {
        ring[i] = {{at(i)[(axis + 1) % 3], at(i)[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1)},
                   (i + count - 1) % count,
                   (i + 1) % count};
    }
    return ring;
}

double turnAt(const std::vector<Corner>& ring, size_t i) {
    return turn(ring[ring[i].previous].point, ring[i].point, ring[ring[i].next].point);
}

bool isEar(const std::vector<Corner>& ring, size_t i, const std::vector<size_t>& reflex) {
    const dvec2 a = ring[ring[i].previous].point;
    const dvec2 b = ring[i].point;
    const dvec2 c = ring[ring[i].next].point;
    if (turn(a, b, c) <= 0) return turn(a, b, c) == 0;
    return std::ranges::none_of(reflex, [&](size_t other) {
        const dvec2 p = ring[other].point;  // it equals a corner where the outline runs out to a hole and back
        return turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a && p != b && p != c;
    });
}

}  // namespace

// Ear clipping. Where the outline crosses itself and no ear is left, the rest becomes a fan.
void addPolygon(Mesh& mesh, std::span<const uint> polygon) {
    if (polygon.size() < 3) return;
    if (polygon.size() == 3) return mesh.triangles.push_back({polygon[0], polygon[1], polygon[2]});

    std::vector<Corner> ring = flatten(mesh, polygon);
    std::vector<size_t> reflex;
    for (size_t i = 0; i < ring.size(); ++i) {
        if (turnAt(ring, i) < 0) reflex.push_back(i);
    }
    if (!reflex.empty() && ring.size() > limits::concaveCorners) {
        throw Error("a concave polygon has {} corners, and the limit is {}; export it as triangles", ring.size(),
                    limits::concaveCorners);
    }
    mesh.continuesPolygon.resize(mesh.triangles.size() + 1, false);
    mesh.continuesPolygon.resize(mesh.triangles.size() + polygon.size() - 2, true);
    size_t i = 1;
    size_t failures = 0;
    for (size_t left = ring.size(); left >= 3;) {
        const Corner corner = ring[i];
        if (reflex.empty() || failures > left || isEar(ring, i, reflex)) {
            mesh.triangles.emplace_back(polygon[corner.previous], polygon[i], polygon[corner.next]);
            ring[corner.previous].next = corner.next;
            ring[corner.next].previous = corner.previous;
            std::erase_if(reflex, [&](size_t r) {
                return r == i || failures > left || ((r == corner.previous || r == corner.next) && turnAt(ring, r) > 0);
            });
            --left;
            failures = 0;
        } else {
            ++failures;
        }
        i = corner.next;
    }
}

}  // namespace lucida
