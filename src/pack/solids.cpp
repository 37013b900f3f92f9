#include "pack/solids.h"

namespace lucida {
namespace {

// Returns 1 if the ray hits the triangle's back (it leaves the solid), -1 if it hits the front (it enters), and 0 if it
// misses.
int crossingOf(const Triple& corners, glm::dvec3 from, glm::dvec3 direction) {
    const std::array<glm::dvec3, 3> p{glm::dvec3(corners[0]) - from, glm::dvec3(corners[1]) - from,
                                      glm::dvec3(corners[2]) - from};
    const double side = glm::sign(glm::dot(p[0], glm::cross(p[1], p[2])));
    for (int i = 0; i < 3; ++i) {
        if (side * glm::dot(direction, glm::cross(p[i], p[(i + 1) % 3])) <= 0) return 0;
    }
    return static_cast<int>(side);
}

bool touch(const Bounds& a, const Bounds& b) {
    const float slack = 1e-5F * std::min(a.radius(), b.radius());
    return glm::all(glm::lessThanEqual(glm::max(a.min, b.min), glm::min(a.max, b.max) + slack));
}

}  // namespace

Solids::Solids(const Layout& layout, std::span<const gpu::Material> materials, const MeshLibrary& meshes) {
    constexpr size_t mostCompared = 500;
    for (size_t i = 0; i < layout.placements.size(); ++i) {
        const Placement& placement = layout.placements[i];
        forEachMaterial(placement, meshes, [&](uint index) {
            const uint flags = materials[index].flags;
            if ((flags & gpu::MATERIAL_SOLID) == 0) return;
            nest_ |= (flags & gpu::MATERIAL_NULL_SURFACE) != 0;
            hasMedia_ |= materials[index].type == gpu::MATERIAL_MEDIUM;
            const bool goesOn = placement.kind == Placement::Kind::Triangle && !bodies_.empty() &&
                                bodies_.back().first + bodies_.back().count == i && bodies_.back().material == index &&
                                layout.placements[i - 1].kind == placement.kind;
            if (!goesOn)
                bodies_.push_back(
                    {i, 0, index, (flags >> gpu::MATERIAL_RANK_SHIFT << gpu::MATERIAL_RANK_SHIFT) + index + 1});
            ++bodies_.back().count;
            bodies_.back().bounds.grow(placement.kind == Placement::Kind::Plane ? Bounds{vec3(-1e15F), vec3(1e15F)}
                                                                                : placement.bounds());
        });
    }
    nest_ |= bodies_.size() > mostCompared;
    for (size_t i = 0; i < bodies_.size() && !nest_; ++i) {
        for (size_t k = 0; k < i; ++k) nest_ |= touch(bodies_[i].bounds, bodies_[k].bounds);
    }
    std::ranges::stable_sort(bodies_, std::greater(), [](const Body& body) { return body.bounds.radius(); });
}

// Counts signed crossings along two opposite rays from the point. Both rays must leave the body more often than they
// enter it, so that a point that is merely behind an open surface does not count as inside.
bool Solids::contains(const Layout& layout, const Body& body, vec3 point) {
    if (!touch(body.bounds, {point, point})) return false;
    const glm::dvec3 direction(0.318, 0.871, 0.374);
    ivec2 leavings(0);
    for (const Placement& placement : std::span(layout.placements).subspan(body.first, body.count)) {
        const glm::dvec3 local = glm::inverse(glm::dmat4(placement.worldFromObject)) * glm::dvec4(point, 1);
        const auto cross = [&](const Triple& corners) {
            leavings += ivec2(crossingOf(corners, local, direction), crossingOf(corners, local, -direction));
        };
        if (placement.kind == Placement::Kind::Sphere) return glm::length(local) < 1;
        if (placement.kind == Placement::Kind::Plane) return local.z < 0;
        if (placement.kind == Placement::Kind::Triangle) cross(placement.vertices);
        for (size_t i = 0; placement.mesh && i < placement.mesh->triangles.size(); ++i) {
            if (!placement.usesMeshMaterials || placement.material + placement.mesh->materialOf(i) == body.material)
                cross(placement.mesh->corners(i));
        }
    }
    return leavings.x > 0 && leavings.y > 0;
}

uvec4 Solids::interiorAt(const Layout& layout, vec3 point, bool ofMediaAlone) const {
    uvec4 interior(0);
    for (const Body& body : bodies_) {
        const bool counts = !ofMediaAlone || body.entry >> gpu::MATERIAL_RANK_SHIFT == 0;
        if (counts && contains(layout, body, point)) interior = {body.entry, uvec3(interior)};
    }
    return interior;
}

}  // namespace lucida
