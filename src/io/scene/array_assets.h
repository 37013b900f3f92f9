#pragma once

#include "core/files.h"
#include "scene/scene.h"

// Meshes and images that a program has made from arrays. Each is named after its content, so a name means the same in
// every scene of the process, and each is freed with the last thing that holds it.
namespace lucida {

using AssetHold = std::shared_ptr<const void>;

std::pair<std::string, AssetHold> adoptArrays(Model model);
std::pair<std::string, AssetHold> adoptArrays(TextureImage image);

bool namesArrays(std::string_view name);
AssetHold findArrays(const std::string& name);  // null if there is none
// These throw if there is none.
std::shared_ptr<const Model> arrayModel(const std::string& name);
std::shared_ptr<const TextureImage> arrayImage(const std::string& name);

inline const std::vector<uvec3>& trianglesAsGiven(const Model& model) {
    return model.givenTriangles.empty() ? model.pieces[0].mesh->triangles : model.givenTriangles;
}

// Writes those that a scene's text names into `lucida-assets` in the folder, and returns the text with their paths.
std::string withArraysAsFiles(const std::string& sceneText, const Path& folder);

}  // namespace lucida
