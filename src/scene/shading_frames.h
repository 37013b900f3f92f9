#pragma once

#include "scene/mesh.h"

// Computes normals and tangents for meshes that lack them. A vertex is duplicated where the faces around it need
// different values.
namespace lucida {

// Computes tangents from one UV set in the way that MikkTSpace does (Mikkelsen 2008), because normal maps are usually
// baked in that tangent space.
void deriveTangents(Mesh& mesh, int uvSet);

// Gives normals to the vertices that have none. Each is the angle-weighted average over the faces that meet at the same
// position, leaving out those whose normal differs from the face's own by more than `sharpestDegrees`.
Mesh smoothed(Mesh mesh, float sharpestDegrees = 180);

// Like `smoothed`, but averages only over faces in the same smoothing group. Faces in group 0 stay flat.
void smoothGroups(Mesh& mesh, const std::vector<uint>& groupOfTriangle);

}  // namespace lucida
