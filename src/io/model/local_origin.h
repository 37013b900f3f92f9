#pragma once

#include <optional>

#include "core/error.h"
#include "scene/mesh.h"

namespace lucida {

// Surveyed scans lie millions of units from the origin, where a float cannot tell their vertices apart.
// This keeps such a model's detail by moving it to the origin.
class LocalOrigin {
public:
    // Call it for each position as it is read.
    vec3 relative(glm::dvec3 position);
    // Moves the mesh back, unless it is small for its distance; then it says how far it was moved.
    void settle(Mesh& mesh, Warnings& warnings) const;

private:
    std::optional<glm::dvec3> origin_;
};

}  // namespace lucida
