#include "library/point_tracker.h"

namespace lucida {
namespace {

// Models with the same keys have the same surfaces, even if only one of them is split into its parts.
bool haveSameShape(const Object& a, const Object& b) {
    if (a.shape == Shape::Plane) return b.shape == Shape::Plane && a.point == b.point && a.normal == b.normal;
    return a.model && b.model && a.model->parts.size() == b.model->parts.size() &&
           (a.model == b.model || std::tie(a.file, a.animation, a.time) == std::tie(b.file, b.animation, b.time));
}

// What tells a placement from the others in both states: its object's id, its part, and its place among those alike.
using PlacementName = std::tuple<int, uint, int>;

std::vector<PlacementName> placementNamesOf(const Scene& scene, const Layout& layout) {
    const std::vector<int> ids = idsOf(scene);
    std::map<std::pair<int, uint>, int> counts;
    std::vector<PlacementName> names;
    for (const Placement& placement : layout.placements) {
        const int id =
            placement.owner < ids.size() ? ids[placement.owner] : static_cast<int>(ids.size() - 1 - placement.owner);
        names.emplace_back(id, placement.part, counts[{id, placement.part}]++);
    }
    return names;
}

// A pose may have lost triangles that have no area, or have other vertices where it is creased.
std::optional<vec3> samePointOf(const Mesh& mesh, const Mesh& later, const gpu::Probe& probe) {
    const bool hasSameVertices = mesh.positions.size() == later.positions.size();
    const bool hasLostSome = mesh.degenerate + later.degenerate > 0;
    if (mesh.triangles.size() == later.triangles.size() && !(hasLostSome && hasSameVertices))
        return blendOf(later.corners(probe.triangle), probe.weights);
    if (!hasSameVertices) return std::nullopt;
    const uvec3 corners = mesh.triangles[probe.triangle];
    return blendOf(std::array{later.positions[corners.x], later.positions[corners.y], later.positions[corners.z]},
                   probe.weights);
}

}  // namespace

PointTracker::PointTracker(const Scene& scene, const Layout& layout, const Scene& later, const Layout& laterLayout)
    : layout_(layout), laterLayout_(laterLayout) {
    std::map<int, const Object*> laterObjects;
    const Object* each = later.objects.data();
    for (const int id : idsOf(later)) laterObjects[id] = each++;
    const std::vector<int> ids = idsOf(scene);
    for (uint owner = 0; owner < ids.size(); ++owner) {
        const Object& object = scene.objects[owner];
        const Object* next = laterObjects[ids[owner]];
        if (next == nullptr || next->hidden || !haveSameShape(object, *next)) continue;
        const PartPoses before(object);
        const PartPoses after(*next);
        const bool movesWhole = object.parts.empty() && next->parts.empty();
        for (uint part = 0; part <= (movesWhole ? 0 : object.model->parts.size()); ++part)
            motions_[owner].push_back(after[part - 1] * glm::inverse(before[part - 1]));  // the first is noPart
    }
    std::map<PlacementName, const Placement*> named;
    const Placement* placement = laterLayout.placements.data();
    for (const PlacementName& name : placementNamesOf(later, laterLayout)) named[name] = placement++;
    for (const PlacementName& name : placementNamesOf(scene, layout)) successors_.push_back(named[name]);
}

std::optional<glm::dvec3> PointTracker::follow(uint placement, const gpu::Probe& probe) const {
    const Placement& own = layout_.placements[placement];
    if (const auto rigid = motions_.find(own.owner); rigid != motions_.end()) {
        const glm::dmat4& motion = rigid->second[rigid->second.size() > 1 ? partAt(own, probe) + 1 : 0];
        return motion * glm::dvec4(layout_.origin.exact() + glm::dvec3(probe.position), 1);
    }
    const Placement* next = successors_[placement];
    if (next == nullptr || next->kind != own.kind) return std::nullopt;
    const std::optional<vec3> local = own.mesh ? samePointOf(*own.mesh, *next->mesh, probe)
                                      : own.kind == Placement::Kind::Triangle
                                          ? blendOf(next->vertices, probe.weights)
                                          : transformPoint(glm::inverse(own.worldFromObject), probe.position);
    if (!local) return std::nullopt;
    return laterLayout_.origin.exact() + glm::dvec3(transformPoint(next->worldFromObject, *local));
}

}  // namespace lucida
