#pragma once

#include "io/model/gltf/document.h"
#include "scene/model.h"

namespace lucida::gltf {

// What an animation sets, by node and by path: translation, rotation, scale or weights.
using Moment = std::map<std::pair<size_t, std::string>, std::vector<float>>;

// Before its first key and after its last, a channel stands still.
Moment momentOf(Document& document, const JsonNode& animation, float seconds);

// Several are followed by one that plays them all. Damage here is only a warning, since the model can still be shown.
std::vector<Model::Animation> listAnimations(Document& document, Warnings& warnings);

}  // namespace lucida::gltf
