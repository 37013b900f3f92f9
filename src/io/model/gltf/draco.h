#pragma once

#include "io/model/gltf/accessor.h"

namespace lucida::gltf {

struct DracoPrimitive {
    std::map<std::string, Floats> attributes;
    std::vector<uint> indices;
};

// Decodes a primitive's KHR_draco_mesh_compression.
DracoPrimitive decodeDraco(Document& document, const JsonNode& primitive);

}  // namespace lucida::gltf
