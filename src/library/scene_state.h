#pragma once

#include "io/scene/scene_draft.h"
#include "lucida/lucida.h"

namespace lucida {

struct SceneDescription::State {
    std::shared_ptr<Assets> store = std::make_shared<Assets>();  // which copies share
    Assets& assets = *store;
    SceneDraft draft{{{"version", sceneVersion}}, std::filesystem::current_path(), assets};
    std::map<std::string, AssetHold> added;  // meshes and images whose names have not been released
    int lastId = 0;                          // the highest that any object has had, once one is removed

    std::string keep(const std::pair<std::string, AssetHold>& adopted) { return added.insert(adopted).first->first; }
    // A file that a change names may have been written anew since it was last read.
    void lookAgainAt(const KeyPath& key, Json value);
    Edit editOf(const std::string& key, const std::string& value);
    const Object& objectAt(int index);
    void giveFreeId(Json& object);
    Json itemOf(const std::string& list, const std::string& json);
};

}  // namespace lucida
