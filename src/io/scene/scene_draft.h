#pragma once

#include <set>

#include "io/scene/edit.h"
#include "io/scene/framing.h"
#include "io/scene/item_reader.h"
#include "scene/poses.h"

namespace lucida {

// A scene that is being put together from a file and from edits. It is a value, and its copies share their assets.
//
// An edit of a single field goes straight into the typed scene. Any other edit, such as a new type or a new file,
// changes the keys of one item (see item_reader.h), and only that item is read again. Until then the item may be
// unfinished, so edits can come in any order, and can mend a file's mistakes.
class SceneDraft {
public:
    // `document` is a scene file's content, with paths relative to `folder`. The store must outlive the draft.
    SceneDraft(const Json& document, Path folder, Assets& assets);
    SceneDraft(Scene scene, Assets& assets) : assets_(&assets), scene_(std::move(scene)) {}
    // Unlike a scene that names the same file, it takes the model's own camera and meters its lights.
    static SceneDraft ofBareModel(const Path& model, Assets& assets);

    // Throws only if the key leads nowhere. A mistake in the value is thrown when the scene is read.
    void apply(const Edit& edit);
    // Adds an item to `objects` or `lights`, and returns its place there.
    size_t append(const std::string& list, const Json& keys);
    // The same, but reads and checks the new item at once. If that throws, nothing is added.
    size_t appendChecked(const std::string& list, const Json& keys);

    // Reads what has changed, loads its files, and derives what is left open. Mistakes are thrown as KeyErrors.
    const Scene& scene();
    Framing framing();
    Assets& assets() const { return *assets_; }
    bool isBareModel() const { return isBareModel_; }
    // These are known before the scene is read.
    std::vector<std::string> lookNames() const;
    std::vector<std::string> viewNames() const;
    // Objects that are yet to be read count as having no id of their own.
    std::vector<int> objectIds() const { return idsOf(scene_); }

private:
    // clang-tidy finds a throw in a branch of Json's constructor that an empty value never takes.
    // NOLINTNEXTLINE(bugprone-exception-escape)
    struct Item {
        Json keys;
        bool isRead = false;
        std::vector<AssetHold> adopted;  // what its keys name, and no file could bring back
    };

    void applyLook(const std::string& name);
    void applyView(const std::string& name);
    void replaceCollection(const std::string& name, const Json& members);
    KeyPath findItem(const KeyPath& key);
    bool setField(const Edit& edit, const KeyPath& item);
    void setKeys(const KeyPath& item, Json keys);
    void readItems();
    void followLinks(const std::vector<KeyPath>& changed);
    void deriveOpenKeys();
    JsonNode keysAt(const KeyPath& item) const { return {items_.at(item).keys, item}; }

    Assets* assets_;
    Path folder_;
    bool isBareModel_ = false;
    Scene scene_;
    std::map<KeyPath, Item> items_;  // those that came from a file or an edit
    std::set<size_t> objectsToPose_;
    std::optional<Scene> replaced_;  // keeps assets loaded that the changed items may name again
    bool isCurrent_ = true;
};

// The scene after some edits. Looks and views are applied by this too.
Scene edited(Scene scene, const std::vector<Edit>& edits, Assets& assets);

}  // namespace lucida
