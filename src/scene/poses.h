#pragma once

#include "scene/scene.h"

// Objects and parts as matrices, which is how computer vision has them.
namespace lucida {

// The angles of `placed` that make this rotation.
vec3 degreesOf(const glm::dmat3& turn);

// For each part of the object's model, what takes the model's coordinates into the world. Model::noPart stands for the
// object itself.
class PartPoses {
public:
    explicit PartPoses(const Object& object);
    glm::dmat4 operator[](uint part) const { return part < changed_.size() ? whole_ * changed_[part] : whole_; }

private:
    glm::dmat4 whole_;
    std::vector<glm::dmat4> changed_;
};

// The scale, rotation and translation that give the object, or that part of it, such a matrix. Throws if none can.
PartChange placementFor(const Object& object, uint part, const glm::dmat4& worldFromModel);

// The objects' `id`s, which all differ. One that is missing or repeated counts on from the highest before it, so an
// object that is added at the end changes no other's.
std::vector<int> idsOf(const Scene& scene);

}  // namespace lucida
