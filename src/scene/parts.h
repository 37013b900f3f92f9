#pragma once

#include "scene/scene.h"

// The parts of a model are the named nodes of its file's hierarchy. An object can hide, move or change the material of
// each. These functions name and find parts, and work out the effect of such changes.
namespace lucida {

// Makes the names of siblings unique by numbering duplicates, and sets each part's `key` and `end`. A model reader
// calls this once it has listed all parts.
void finishParts(std::vector<Model::Part>& parts);

// Returns the index of the part that `name` identifies. It may be a part's key, its name, or the last components of its
// path. Throws if no part matches, or if several do.
uint findPart(const Model& model, std::string_view name);

// Splits each mesh that holds several parts into one mesh for each, so that the parts can be changed separately. This
// is done only when needed, because a single mesh is faster to trace.
Model splitByParts(Model model);

// The combined effect on one part of the object's changes to that part and to its ancestors.
struct PartState {
    glm::dmat4 changedFromModel{1};
    bool hidden = false;
    const std::string* material = nullptr;  // the name of the replacement material, or null
};

// Returns the state of each part of the object's model, or an empty list if the object changes no part.
std::vector<PartState> partStates(const Object& object);

}  // namespace lucida
