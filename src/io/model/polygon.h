#pragma once

#include <span>

#include "scene/mesh.h"

namespace lucida {

// Adds a polygon of the mesh's vertices as triangles of the same winding. It may be concave.
void addPolygon(Mesh& mesh, std::span<const uint> polygon);

}  // namespace lucida
