#pragma once

#include "io/assets.h"

namespace lucida {

constexpr int sceneVersion = 1;

inline bool isSceneFile(const Path& path) {
    return extensionOf(path) == ".json" || extensionOf(path) == ".jsonc";
}

// Opens a scene file, a built-in scene or a bare model, with the KEY=VALUE `assignments` of `--set` applied.
// Every mistake that can be found without reading a model or a sky is found before one is read.
Scene loadScene(const std::string& file, const std::vector<std::string>& assignments, Assets& assets);

// The same for the text of a scene whose paths are relative to `folder`.
Scene parseScene(std::string_view text, const Path& folder, Assets& assets);

}  // namespace lucida
