#pragma once

#include "core/key_path.h"
#include "scene/scene.h"

namespace lucida {

// As JSON, the value that a key of `--set` has, also where that is its default. An object lists all its model's
// materials under `overrides`, and all its parts. Throws if there is no such key.
std::string valueOfKey(const Scene& scene, const KeyPath& key);

}  // namespace lucida
