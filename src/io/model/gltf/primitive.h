#pragma once

#include "io/model/gltf/draco.h"
#include "scene/mesh.h"

namespace lucida::gltf {

// How a node bends its mesh.
struct Pose {
    std::vector<float> morphWeights;
    std::vector<mat4> joints;  // from the mesh's space to the model's; empty without a skin

    bool operator==(const Pose&) const = default;
};

class PrimitiveReader {
public:
    explicit PrimitiveReader(Document& document) : document_(document) {}

    // The primitive's triangles, with only the vertices that they use.
    Mesh read(const JsonNode& primitive, const Pose& pose);
    // All vertices of the last one, in its pose.
    const Mesh& vertices() const { return vertices_; }

private:
    Floats attribute(const JsonNode& primitive, const std::string& name, size_t count);
    void readVertices(const JsonNode& primitive);
    void morph(const JsonNode& targets);
    void skin(const JsonNode& primitive);
    Mesh assemble(const JsonNode& primitive, std::vector<uint> indices);

    Document& document_;
    Pose pose_;
    DracoPrimitive draco_;
    // Primitives often share one large set of vertices, which is then read only once.
    Json verticesOf_;
    Mesh vertices_;
    std::vector<uint> renumbered_;
};

// False for points and lines.
bool hasSurface(const JsonNode& primitive);

}  // namespace lucida::gltf
