#pragma once

#include "io/model/gltf/animation.h"
#include "io/model/gltf/primitive.h"

namespace lucida::gltf {

// The file's nodes, placed in the model.
class NodeTree {
public:
    // Throws unless they form trees, and past the limit on instances.
    NodeTree(Document& document, Moment moment);

    // The nodes of the default scene in the file's order, and those of them that are visible.
    const std::vector<size_t>& inScene() const { return inScene_; }
    const std::vector<size_t>& shown() const { return shown_; }
    const glm::dmat4& modelFromNode(size_t node) const { return transforms_[node]; }

    Pose poseOf(size_t node) const;
    // Where the node's mesh stands: once, or at each place that EXT_mesh_gpu_instancing gives.
    std::vector<glm::dmat4> placesOf(size_t node) const;

private:
    glm::dmat4 parentFromNode(size_t index) const;
    glm::dmat4 modelFromSkin(const JsonNode& node) const;
    void checkInstances() const;
    std::vector<size_t> below(const std::vector<size_t>& roots, bool visibleOnly) const;

    Document& document_;
    Moment moment_;
    JsonNode nodes_;
    std::vector<std::vector<size_t>> children_;
    std::vector<glm::dmat4> transforms_;
    std::vector<size_t> inScene_;
    std::vector<size_t> shown_;
};

}  // namespace lucida::gltf
