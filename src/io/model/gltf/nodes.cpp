#include "io/model/gltf/nodes.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/point.h"

namespace lucida::gltf {
namespace {

glm::dmat4 compose(glm::dvec3 translation, glm::dvec4 rotation, glm::dvec3 scale) {
    const glm::dquat turn = glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
    return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(turn), scale);
}

glm::dmat4 matrixOf(const JsonNode& matrix) {
    if (matrix.size() != 16) matrix.expected("a list of 16 numbers");
    glm::dmat4 result(1);
    for (int i = 0; i < 16; ++i) {
        if (i % 4 < 3) result[i / 4][i % 4] = matrix.item(i).exactOr(0);
    }
    return result;
}

std::vector<size_t> indicesInto(const JsonNode& list, const JsonNode& indices) {
    std::vector<size_t> result;
    for (const JsonNode& index : indices.items()) {
        index.lookUpIn(list);
        result.push_back(index.integer());
    }
    return result;
}

}  // namespace

glm::dmat4 NodeTree::parentFromNode(size_t index) const {
    const JsonNode node = nodes_.item(index);
    bool isAnimated = false;
    const auto property = [&](const std::string& path, auto fallback) {
        const auto set = moment_.find({index, path});
        if (set == moment_.end() || std::ssize(set->second) != fallback.length()) return node[path].vectorOr(fallback);
        std::ranges::copy(set->second, &fallback.x);
        isAnimated = true;
        return fallback;
    };
    const glm::dmat4 composed = compose(property("translation", glm::dvec3(0)),
                                        property("rotation", glm::dvec4(0, 0, 0, 1)), property("scale", glm::dvec3(1)));
    return node["matrix"] && !isAnimated ? matrixOf(node["matrix"]) : composed;
}

NodeTree::NodeTree(Document& document, Moment moment)
    : document_(document), moment_(std::move(moment)), nodes_(document["nodes"]) {
    std::vector<bool> hasParent(nodes_.size());
    for (const JsonNode& node : nodes_.items()) {
        transforms_.push_back(parentFromNode(transforms_.size()));
        for (const size_t child : children_.emplace_back(indicesInto(nodes_, node["children"]))) {
            if (hasParent[child]) node["children"].fail(fmt::format("node {} has a parent already", child));
            hasParent[child] = true;
        }
    }
    std::vector<size_t> roots;
    for (size_t i = 0; i < hasParent.size(); ++i) {
        if (!hasParent[i]) roots.push_back(i);
    }
    const std::vector<size_t> all = below(roots, false);
    if (all.size() < hasParent.size()) nodes_.fail("some are their own ancestors");
    for (const size_t parent : all) {
        for (const size_t child : children_[parent]) transforms_[child] = transforms_[parent] * transforms_[child];
    }

    const JsonNode scenes = document["scenes"];
    const JsonNode scene = document["scene"] && scenes ? document["scene"].lookUpIn(scenes) : scenes.item(0);
    if (scene) roots = indicesInto(nodes_, scene["nodes"]);
    inScene_ = below(roots, false);
    shown_ = below(roots, true);
    checkInstances();
}

// From the counts alone, before any is read.
void NodeTree::checkInstances() const {
    std::uint64_t total = 0;
    for (const size_t index : shown_) {
        const JsonNode node = nodes_.item(index);
        const JsonNode attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        std::uint64_t count = 1;
        for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
            if (attributes[name])
                count = std::max(count, attributes[name].lookUpIn(document_["accessors"])["count"].integer());
        }
        total += node["mesh"] ? count : 0;
        if (total > limits::instances) node.fail(fmt::format("more than the limit of {} instances", limits::instances));
    }
}

// Parents come before their children, and no node twice. It does not recurse, because chains can be very long.
std::vector<size_t> NodeTree::below(const std::vector<size_t>& roots, bool visibleOnly) const {
    std::vector<size_t> found;
    std::vector<bool> seen(children_.size());
    for (std::vector<size_t> pending(roots.rbegin(), roots.rend()); !pending.empty();) {
        const size_t node = pending.back();
        pending.pop_back();
        if (seen[node] ||
            (visibleOnly && !nodes_.item(node)["extensions"]["KHR_node_visibility"]["visible"].booleanOr(true)))
            continue;
        seen[node] = true;
        found.push_back(node);
        pending.insert(pending.end(), children_[node].rbegin(), children_[node].rend());
    }
    return found;
}

// The joints alone place a skinned mesh. Far out, it is bent about the first of them.
glm::dmat4 NodeTree::modelFromSkin(const JsonNode& node) const {
    const std::vector<size_t> joints = indicesInto(nodes_, node["skin"].lookUpIn(document_["skins"])["joints"]);
    const glm::dvec3 first = joints.empty() ? glm::dvec4(0) : transforms_[joints[0]][3];
    return glm::translate(glm::dmat4(1), glm::length(first) < Point::nearby ? glm::dvec3(0) : first);
}

Pose NodeTree::poseOf(size_t index) const {
    const JsonNode node = nodes_.item(index);
    Pose pose;
    const JsonNode weights = node["weights"] ? node["weights"] : node["mesh"].lookUpIn(document_["meshes"])["weights"];
    for (const JsonNode& weight : weights.items()) pose.morphWeights.push_back(weight.numberOr(0));
    if (const auto set = moment_.find({index, "weights"}); set != moment_.end()) pose.morphWeights = set->second;
    if (!node["skin"]) return pose;

    const JsonNode skin = node["skin"].lookUpIn(document_["skins"]);
    const glm::dmat4 skinFromModel = glm::inverse(modelFromSkin(node));
    for (const size_t joint : indicesInto(nodes_, skin["joints"]))
        pose.joints.emplace_back(skinFromModel * transforms_[joint]);
    if (const JsonNode matrices = skin["inverseBindMatrices"]) {
        const Floats inverses = readFloats(document_, matrices);
        if (inverses.width != 16 || inverses.count() < pose.joints.size())
            matrices.fail("there must be a matrix for each joint");
        for (size_t i = 0; i < pose.joints.size(); ++i) pose.joints[i] *= glm::make_mat4(&inverses.numbers[16 * i]);
    }
    return pose;
}

std::vector<glm::dmat4> NodeTree::placesOf(size_t index) const {
    const JsonNode node = nodes_.item(index);
    const glm::dmat4 own = node["skin"] ? modelFromSkin(node) : transforms_[index];
    const JsonNode attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    const auto read = [&](std::string_view name) {
        return attributes[name] ? readFloats(document_, attributes[name]) : Floats();
    };
    const Floats translations = read("TRANSLATION");
    const Floats rotations = read("ROTATION");
    const Floats scales = read("SCALE");
    const size_t count = std::max({translations.count(), rotations.count(), scales.count(), size_t{1}});

    std::vector<glm::dmat4> places(count);
    for (size_t i = 0; i < count; ++i) {
        const auto at = [&](const Floats& values, vec4 fallback) {
            return i < values.count() ? values.at(i) : fallback;
        };
        places[i] = own * compose(at(translations, vec4(0)), at(rotations, vec4(0, 0, 0, 1)), at(scales, vec4(1)));
    }
    return places;
}

}  // namespace lucida::gltf
