#pragma once

#include "scene/mesh.h"

// Normals and tangents for meshes that lack them. Vertices are split where their faces disagree.
namespace lucida {

// From one set of UVs, as MikkTSpace does (Mikkelsen 2008), since maps are baked against that.
void deriveTangents(Mesh& mesh, int uvSet);

// Gives normals to the vertices that have none, averaged over the faces that meet at the same position and turn by at
// most `sharpestDegrees`.
Mesh smoothed(Mesh mesh, float sharpestDegrees = 180);

// The same over the faces of each group. Those of group 0 stay flat.
void smoothGroups(Mesh& mesh, const std::vector<uint>& groupOfTriangle);

}  // namespace lucida
