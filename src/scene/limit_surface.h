#pragma once

#include "scene/subdivision.h"

namespace lucida {

// Triangles whose vertices lie on the cage's limit surface. Their normals are zero on creases.
Mesh limitSurface(const Cage& cage, int levels);
bool canSubdivide();  // false in a build without OpenSubdiv

}  // namespace lucida
