#pragma once

#include "core/gpu.h"
#include "scene/layout.h"
#include "scene/poses.h"

namespace lucida {

template <class Vector>
Vector blendOf(const std::array<Vector, 3>& corners, vec2 weights) {
    return corners[0] + weights.x * (corners[1] - corners[0]) + weights.y * (corners[2] - corners[0]);
}

inline uint partAt(const Placement& placement, const gpu::Probe& probe) {
    return placement.mesh && !placement.mesh->parts.empty() ? placement.mesh->parts[probe.triangle] : placement.part;
}

// Follows points of surfaces from one state of a scene into another. Objects are matched by their ids.
class PointTracker {
public:
    // The layouts must outlive it.
    PointTracker(const Scene& scene, const Layout& layout, const Scene& later, const Layout& laterLayout);

    // Where the point that a probe has hit on this placement is in the later world. Nothing if it is gone.
    std::optional<glm::dvec3> follow(uint placement, const gpu::Probe& probe) const;

private:
    // Of an object that keeps its shape: for it and for each of its parts, from the earlier world into the later.
    using RigidMotion = std::vector<glm::dmat4>;

    const Layout& layout_;
    const Layout& laterLayout_;
    std::map<uint, RigidMotion> motions_;       // by owner
    std::vector<const Placement*> successors_;  // of the other placements
};

}  // namespace lucida
