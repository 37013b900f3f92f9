#pragma once

#include "io/model/gltf/animation.h"
#include "io/model/gltf/primitive.h"

namespace lucida::gltf {

// The file's nodes, placed in the model.
class NodeTree {
public:
    // Throws unless they form trees.
    NodeTree(Document& document, Moment moment);

    // The visible nodes of the default scene, in the file's order.
    const std::vector<size_t>& shown() const { return shown_; }
    const mat4& modelFromNode(size_t node) const { return transforms_[node]; }

    Pose poseOf(size_t node) const;
    // Where the node's mesh stands: once, or at each place that EXT_mesh_gpu_instancing gives.
    std::vector<mat4> placesOf(size_t node) const;

private:
    mat4 parentFromNode(size_t index) const;
    std::vector<size_t> below(const std::vector<size_t>& roots, bool visibleOnly) const;

    Document& document_;
    Moment moment_;
    JsonNode nodes_;
    std::vector<std::vector<size_t>> children_;
    std::vector<mat4> transforms_;
    std::vector<size_t> shown_;
};

}  // namespace lucida::gltf
