#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/bounds.h"

namespace lucida {

struct Cage;

// An indexed triangle mesh. Each vertex attribute is either empty or as long as `positions`.
struct Mesh {
    std::vector<vec3> positions;
    std::vector<vec3> normals;   // zero at vertices that are flat shaded
    std::vector<vec4> tangents;  // as in glTF; zero where there are none
    std::vector<vec4> colors;    // linear, with alpha
    std::array<std::vector<vec2>, 2> uvs;

    std::vector<uvec3> triangles;  // counter-clockwise from the front
    std::vector<uint> materials;   // for each triangle, an index into Model::materials; empty if all are 0
    std::vector<uint> parts;       // for each triangle, an index into Model::parts; empty if the mesh is one part
    Bounds bounds;
    size_t degenerate = 0;  // the number of triangles that finishMesh dropped
    // For subdivision. For each triangle, whether it is of the same polygon as the one before; the list may end early.
    std::vector<bool> continuesPolygon;
    std::shared_ptr<const Cage> cage;  // only if the file asks for subdivision

    uint materialOf(size_t triangle) const { return materials.empty() ? 0 : materials[triangle]; }
    std::array<vec3, 3> corners(size_t triangle) const {
        const uvec3 t = triangles[triangle];
        return {positions[t.x], positions[t.y], positions[t.z]};
    }
};

// Drops triangles that have no area or whose positions are out of range or not finite, repairs invalid vertex
// attributes, and sets the bounds. A model reader calls this once the mesh is complete.
void finishMesh(Mesh& mesh);

// If a mesh lies far from the origin of its own coordinates, rays lose precision when they are transformed into its
// space. This centres such a mesh on its origin and returns the former centre, which the caller must add to the mesh's
// transform. Any other mesh is left alone, and the result is zero. Call finishMesh first.
glm::dvec3 recentre(Mesh& mesh);

// Appends the vertices and triangles of `other`. An attribute that only one of the meshes has gets default values in
// the other.
void appendMesh(Mesh& mesh, const Mesh& other);

// A mesh without triangles whose vertex i is vertex `indices[i]` of `mesh`.
Mesh selectVertices(const Mesh& mesh, const std::vector<uint>& indices);

}  // namespace lucida
