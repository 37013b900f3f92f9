#include "scene/poses.h"

#include <glm/gtc/matrix_transform.hpp>

#include <unordered_map>

#include "core/error.h"
#include "scene/parts.h"

namespace lucida {

vec3 degreesOf(const glm::dmat3& turn) {
    const double level = std::hypot(turn[0].x, turn[0].y);
    const double aboutZ = level > 1e-9 ? std::atan2(turn[0].y, turn[0].x) : 0;
    const double aboutX = level > 1e-9 ? std::atan2(turn[1].z, turn[2].z) : std::atan2(-turn[2].y, turn[1].y);
    return glm::degrees(glm::dvec3(aboutX, std::atan2(-turn[0].z, level), aboutZ));
}

PartPoses::PartPoses(const Object& object) : whole_(object.worldFromObject()) {
    for (const PartState& state : partStates(object)) changed_.push_back(state.changedFromModel);
}

PartChange placementFor(const Object& object, uint part, const glm::dmat4& worldFromModel) {
    glm::dmat4 own = worldFromModel * glm::inverse(object.frameFromObject());
    if (part != Model::noPart) {
        const Model::Part& node = object.model->parts[part];
        own = glm::translate(glm::inverse(PartPoses(object)[node.parent]) * worldFromModel, node.origin);
        own[3] -= glm::dvec4(node.origin, 0);
    }
    const glm::dmat3 linear(own);
    const glm::dvec3 scale(std::copysign(glm::length(linear[0]), glm::determinant(linear)), glm::length(linear[1]),
                           glm::length(linear[2]));
    const glm::dmat3 turn(linear[0] / scale.x, linear[1] / scale.y, linear[2] / scale.z);
    const glm::dvec3 skew(glm::dot(turn[0], turn[1]), glm::dot(turn[1], turn[2]), glm::dot(turn[2], turn[0]));
    if (!(glm::length(skew) < 1e-4))
        throw Error("the matrix shears or flattens, which scale, rotate and translate cannot say");
    PartChange change;
    change.scale = vec3(scale);
    change.rotate = degreesOf(turn);
    change.translate = glm::dvec3(own[3]);
    return change;
}

std::vector<int> idsOf(const Scene& scene) {
    std::unordered_map<int, const Object*> firstWith;
    for (const Object& object : scene.objects) {
        if (object.id) firstWith.emplace(*object.id, &object);
    }
    std::vector<int> ids;
    ids.reserve(scene.objects.size());
    int highest = 0;
    for (const Object& object : scene.objects) {
        const bool keepsItsOwn = object.id && firstWith[*object.id] == &object;
        int id = keepsItsOwn ? *object.id : highest + 1;
        while (!keepsItsOwn && firstWith.contains(id)) ++id;
        ids.push_back(id);
        highest = std::max(highest, id);
    }
    return ids;
}

}  // namespace lucida
