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
    // Returns the place that the mesh's origin has in the model. One that is small for its distance stays moved, with a
    // warning.
    glm::dvec3 settle(const Mesh& mesh, Warnings& warnings) const;

private:
    std::optional<glm::dvec3> origin_;
};

}  // namespace lucida
