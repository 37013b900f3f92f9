#pragma once

#include "core/files.h"
#include "io/json.h"
#include "io/scene/assets.h"
#include "scene/scene.h"

namespace lucida {

// JSON needs UTF-8. A name or a path that is not is an error, or has its other bytes replaced.
enum class Names { Exact, Lossy };

// The keys that differ from their defaults, for a file in `folder`. With an empty one, paths stay absolute.
std::string sceneText(const Scene& scene, const Path& folder, Names names = Names::Exact);

// The same for one section of the scene, or one of its materials, objects, lights, views or looks. Paths are absolute.
Json keysOfItem(const Scene& scene, const KeyPath& item);

// Keeps the scene's materials and parts as a look, with only what differs from `original` or what another look changes.
// The other looks get the original's value of what this one changes, so that each can be worn after any other.
void keepLook(Scene& scene, const std::string& name, const Scene& original);

void saveScene(const Scene& scene, const Path& path);

}  // namespace lucida
