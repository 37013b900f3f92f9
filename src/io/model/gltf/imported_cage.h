#pragma once

#include "io/model/gltf/document.h"
#include "scene/subdivision.h"

namespace lucida::gltf {

// Reads the `cage` of io/importer.h. `materials` are those of the mesh's primitives, which all share `vertices`, and
// `origin` is the point that the mesh has been recentred on.
Cage readCage(Document& document, const JsonNode& node, const Mesh& vertices, const std::vector<uint>& materials,
              vec3 origin);

}  // namespace lucida::gltf
