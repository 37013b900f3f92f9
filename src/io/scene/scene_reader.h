#pragma once

#include "io/scene/assets.h"

namespace lucida {

constexpr int sceneVersion = 1;

inline bool isSceneFile(const Path& path) {
    return extensionOf(path) == ".json" || extensionOf(path) == ".jsonc";
}

// Opens a scene file, a built-in scene, a bare model or a picture that carries its scene, with the KEY=VALUE
// `assignments` of `--set` applied. Every mistake that can be found without reading a model or a sky is found before
// one is read.
Scene loadScene(const std::string& file, const std::vector<std::string>& assignments, Assets& assets);

// How much of its camera loadScene derived from the scene's bounds, the file having left it open.
enum class Framing { None, Partial, Whole };
Framing framingOf(const std::string& file, const std::vector<std::string>& assignments, const Scene& loaded);

// As loadScene, for the text of a scene whose paths are relative to `folder`.
Scene parseScene(std::string_view text, const Path& folder, Assets& assets,
                 const std::vector<std::string>& assignments = {});

}  // namespace lucida
