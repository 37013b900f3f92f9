#pragma once

#include "io/json.h"
#include "io/scene/assets.h"

// Reads one item of a scene: a section such as `film`, or one material, object, light, view or look. It goes in two
// steps, so that every mistake which can be found without a model or an image is found before one is loaded.
namespace lucida {

constexpr int sceneVersion = 1;

// The item must have its place in the scene already. `keys` knows its path, and its files are relative to `folder`.
void readItem(Scene& scene, const JsonNode& keys, const Path& folder);
// Loads the item's files, and reads the keys that depend on them.
void loadItem(Scene& scene, const JsonNode& keys, const Path& folder, Assets& assets);

}  // namespace lucida
