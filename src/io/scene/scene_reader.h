#pragma once

#include "io/scene/scene_draft.h"

namespace lucida {

inline bool isSceneFile(const Path& path) {
    return extensionOf(path) == ".json" || extensionOf(path) == ".jsonc";
}

// Reads the text of a scene file, a built-in scene or a picture that carries its scene, or names a bare model. It
// loads no model or image yet, and the draft never looks at the scene's file again.
SceneDraft openScene(const std::string& file, Assets& assets);

// Applies the KEY=VALUE texts of `--set`.
void applyAssignments(SceneDraft& draft, const std::vector<std::string>& assignments);

// Reads the draft of a file, and names that file in any error.
const Scene& finishScene(SceneDraft& draft, const std::string& file);

// The three steps above in one.
Scene loadScene(const std::string& file, const std::vector<std::string>& assignments, Assets& assets);

// As loadScene, for the text of a scene whose paths are relative to `folder`.
Scene parseScene(std::string_view text, const Path& folder, Assets& assets,
                 const std::vector<std::string>& assignments = {});

}  // namespace lucida
