#pragma once

#include "io/scene/scene_draft.h"
#include "lucida/lucida.h"

namespace lucida {

struct SceneDescription::State {
    Assets assets;
    SceneDraft draft{{{"version", sceneVersion}}, std::filesystem::current_path(), assets};
    std::map<std::string, Assets::Hold> added;  // meshes and images whose names have not been released

    std::string keep(const std::pair<std::string, Assets::Hold>& adopted) { return added.insert(adopted).first->first; }
    // A file that a change names may have been written anew since it was last read.
    void lookAgainAt(const KeyPath& key, Json value);
    Edit editOf(const std::string& key, const std::string& value);
    Json itemOf(const std::string& list, const std::string& json);
};

}  // namespace lucida
