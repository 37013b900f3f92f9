#include "io/scene/scene_draft.h"

#include "core/progress.h"
#include "core/text.h"
#include "io/scene/field_json.h"
#include "io/scene/field_tree.h"
#include "io/scene/scene_writer.h"
#include "scene/field_at.h"
#include "scene/light_groups.h"
#include "scene/light_links.h"
#include "scene/validation.h"

namespace lucida {
namespace {

const KeyPath cameraKey{{"camera"}};
const KeyPath filmKey{{"film"}};
const KeyPath versionKey{{"version"}};

// Calls `work` with the scene's list or map of this name. Returns whether there is one.
template <class Work>
bool withCollection(Scene& scene, std::string_view name, const Work& work) {
    const auto visit = [&](std::string_view own, auto& collection) { return name == own && (work(collection), true); };
    return visit("materials", scene.materials) || visit("views", scene.views) || visit("looks", scene.looks) ||
           visit("objects", scene.objects) || visit("lights", scene.lights);
}

template <class Collection>
constexpr bool isNamed = requires {
    typename Collection::mapped_type;
};

template <class Map>
std::vector<std::string> namesIn(const Map& map) {
    const std::vector<std::string_view> names = keysOf(map);
    return {names.begin(), names.end()};
}

template <class Map>
void checkHas(const Map& map, const std::string& kind, const std::string& name) {
    if (map.contains(name)) return;
    throw KeyError({{kind}}, KeyError::Kind::BadValue,
                   fmt::format("there is no {} \"{}\"; {}", kind, excerpt(name), alternatives(name, keysOf(map))));
}

void collectAdopted(const Json& keys, std::vector<AssetHold>& holds) {
    if (keys.is_structured()) {
        for (const Json& member : keys) collectAdopted(member, holds);
    } else if (keys.is_string()) {
        if (AssetHold hold = findArrays(keys.get_ref<const std::string&>())) holds.push_back(std::move(hold));
    }
}

}  // namespace

SceneDraft::SceneDraft(const Json& document, Path folder, Assets& assets)
    : assets_(&assets), folder_(std::move(folder)) {
    setKeys(versionKey, nullptr);
    for (const char* section : {"camera", "film", "sky"}) setKeys({{section}}, Json::object());
    for (const std::string& name : JsonNode(document).keys()) {
        const bool isCollection = withCollection(scene_, name, [](const auto& /*collection*/) {});
        isCollection ? replaceCollection(name, document[name]) : setKeys({{name}}, document[name]);
    }
}

SceneDraft SceneDraft::ofBareModel(const Path& model, Assets& assets) {
    SceneDraft draft({{"version", sceneVersion}, {"objects", Json::array({Json{{"file", utf8(model)}}})}},
                     model.parent_path(), assets);
    draft.isBareModel_ = true;
    return draft;
}

void SceneDraft::setKeys(const KeyPath& item, Json keys) {
    Item changed{std::move(keys)};
    collectAdopted(changed.keys, changed.adopted);
    items_[item] = std::move(changed);
    isCurrent_ = false;
}

void SceneDraft::replaceCollection(const std::string& name, const Json& members) {
    const KeyPath whole{{name}};
    std::vector<AssetHold> stillNamed;  // these must outlive the old members
    collectAdopted(members, stillNamed);
    std::erase_if(items_, [&](const auto& item) { return item.first[0] == name; });
    if (name == "objects") objectsToPose_.clear();
    withCollection(scene_, name, [&]<class Collection>(Collection& collection) {
        collection.clear();
        if (isNamed<Collection> ? !members.is_object() : !members.is_array()) return setKeys(whole, members);
        for (const auto& member : members.items()) {
            if constexpr (isNamed<Collection>) {
                collection[member.key()];
            } else {
                collection.emplace_back();
            }
            setKeys(whole / member.key(), member.value());
        }
    });
    isCurrent_ = false;
}

// The item that a key lies in. One that is new gets its place in the scene, and no keys yet.
KeyPath SceneDraft::findItem(const KeyPath& key) {
    KeyPath item = key.first(1);
    withCollection(scene_, key[0], [&]<class Collection>(Collection& collection) {
        bool isNew = false;
        if constexpr (isNamed<Collection>) {
            isNew = !collection.contains(key[1]);
            // A misspelt name would otherwise make a new material that nothing uses.
            if (isNew && key[0] == "materials" && key.size() == 3 && key[2] != "type" && key[2] != "preset")
                throw KeyError(key.first(2), KeyError::Kind::UnknownKey,
                               "there is no such material (a new one needs its type first); " +
                                   alternatives(key[1], keysOf(collection)));
            collection[key[1]];
            item = key.first(2);
        } else {
            const size_t index = indexInto(key, 1, collection.size(), true);
            isNew = index == collection.size();
            if (isNew) collection.emplace_back();
            item = item / index;
        }
        if (!isNew) return;
        if (const auto whole = items_.find(key.first(1)); whole != items_.end() && whole->second.keys.is_null())
            items_.erase(whole);
        setKeys(item, nullptr);
    });
    return item;
}

// Returns false if the edit needs its item to be read again. So does a wrong value, which a later edit may replace.
bool SceneDraft::setField(const Edit& edit, const KeyPath& item) {
    const auto described = items_.find(item);
    if (described != items_.end() && !described->second.isRead) return false;
    // A lamp that is given in lumens keeps those when its cone changes.
    if (described != items_.end() && described->second.keys.contains("lumens")) return false;
    const bool isOfComponent = !fieldAt(scene_, edit.key) && edit.key.indexAt(edit.key.size() - 1);
    Edit whole{edit.key.first(edit.key.size() - (isOfComponent ? 1 : 0)), edit.value};
    const std::optional<Field> field = fieldAt(scene_, whole.key);
    if (!field || field->kind == Field::Kind::Source) return false;
    try {
        if (isOfComponent) applyToKeys(edit, whole.value = Json(componentsOf(*field)), whole.key.size());
        std::visit(
            [&](auto* member) {
                auto checked = *member;
                readField({whole.value, whole.key}, {field->key, &checked, field->help, field->range});
                *member = checked;
            },
            field->value);
    } catch (const KeyError&) {
        return false;
    }
    if (item == cameraKey && field->key == "aperture") scene_.camera.fStop.reset();
    if (item == cameraKey && field->key == "fov") scene_.camera.intrinsics.reset();
    if (field->kind == Field::Kind::Pose) objectsToPose_.insert(*item.indexAt(1));
    if (described != items_.end()) applyToKeys(whole, described->second.keys, item.size());
    isCurrent_ = false;
    return true;
}

void SceneDraft::apply(const Edit& edit) {
    if (edit.key.size() == 1 && edit.key[0] == "look") return applyLook(JsonNode(edit.value, edit.key).string());
    if (edit.key.size() == 1 && edit.key[0] == "view") return applyView(JsonNode(edit.value, edit.key).string());
    const bool isOfCollection =
        edit.key.size() == 1 && withCollection(scene_, edit.key[0], [](const auto& /*whole*/) {});
    const KeyPath item = isOfCollection ? edit.key : findItem(edit.key);
    if (!isOfCollection && setField(edit, item)) return;

    if (!replaced_) replaced_ = scene_;
    if (isOfCollection) return replaceCollection(item[0], edit.value);
    Json keys = items_.contains(item) ? items_.at(item).keys : keysOfItem(scene_, item);
    applyToKeys(edit, keys, item.size());
    setKeys(item, std::move(keys));
}

void SceneDraft::applyLook(const std::string& name) {
    checkHas(scene_.looks, "look", name);
    const KeyPath item{{"looks", name}};
    if (items_.contains(item)) readItem(scene_, keysAt(item), folder_);
    for (const Edit& edit : editsOf(scene_.looks.at(name))) {
        // A look that could apply a look could apply itself.
        if (edit.key.size() == 1 && edit.key[0] == "look")
            throw KeyError(item / "look", KeyError::Kind::UnknownKey, "a look cannot apply another");
        within("the look " + excerpt(name), [&] { apply(edit); });
    }
}

void SceneDraft::applyView(const std::string& name) {
    checkHas(scene_.views, "view", name);
    const KeyPath item{{"views", name}};
    setKeys(cameraKey, items_.contains(item) ? items_.at(item).keys : keysOfItem(scene_, item));
}

size_t SceneDraft::append(const std::string& list, const Json& keys) {
    if (list != "objects" && list != "lights") throw Error("\"{}\" is neither objects nor lights", excerpt(list));
    const size_t index = list == "objects" ? scene_.objects.size() : scene_.lights.size();
    setKeys(findItem(KeyPath{{list}} / index), keys);
    return index;
}

// Only the new item is looked at, so that a long list takes no longer to add to.
size_t SceneDraft::appendChecked(const std::string& list, const Json& keys) {
    const size_t index = append(list, keys);
    const KeyPath item = KeyPath{{list}} / index;
    try {
        readItem(scene_, keysAt(item), folder_);
        list == "objects" ? checkObject(scene_.objects.back(), scene_, item) : checkLight(scene_.lights.back(), item);
        loadItem(scene_, keysAt(item), folder_, *assets_);
    } catch (...) {
        list == "objects" ? scene_.objects.pop_back() : scene_.lights.pop_back();
        items_.erase(item);
        throw;
    }
    items_.at(item).isRead = true;
    if (list == "lights" && isLinked(scene_.lights.back())) followLinks({item});
    return index;
}

void SceneDraft::readItems() {
    std::vector<KeyPath> unread;
    for (const auto& [key, item] : items_) {
        if (!item.isRead) unread.push_back(key);
    }
    // The version comes first, since it may explain any other mistake. Lists go in their own order, with 2 before 10.
    std::ranges::stable_sort(unread, {},
                             [](const KeyPath& key) { return std::tuple(key != versionKey, key[0], key.indexAt(1)); });
    for (const KeyPath& item : unread) readItem(scene_, keysAt(item), folder_);
    checkContent(scene_);

    const auto isObject = [](const KeyPath& item) { return item[0] == "objects"; };
    const auto objects = static_cast<size_t>(std::ranges::count_if(unread, isObject));
    size_t loaded = 0;
    for (const KeyPath& item : unread) {
        std::optional<ProgressStep> step;
        if (isObject(item)) step.emplace(loaded++, objects);
        loadItem(scene_, keysAt(item), folder_, *assets_);
    }
    for (const KeyPath& item : unread) items_.at(item).isRead = true;
    for (const size_t index : objectsToPose_) {
        if (Object& object = scene_.objects[index]; object.model) object.model = assets_->model(object);
    }
    objectsToPose_.clear();
    followLinks(unread);
}

// A model whose parts a light names needs a mesh for each. A name that leads nowhere is no error, since the viewer may
// have saved the scene after its object was deleted.
void SceneDraft::followLinks(const std::vector<KeyPath>& changed) {
    for (Object& object : scene_.objects) {
        if (object.model && hasLinkedParts(scene_, object)) object.model = assets_->split(object.model);
    }
    for (const KeyPath& item : changed) {
        const NameList groups = item == filmKey ? lightGroupsOf(scene_) : NameList();
        for (const auto& [group, factor] : scene_.film.mix) {
            if (item == filmKey && std::ranges::count(groups, group) == 0)
                assets_->warn(fmt::format("film.mix: no light is in the group \"{}\"", excerpt(group)));
        }
        if (item[0] != "lights") continue;
        for (const std::string& link : brokenLinksOf(scene_, scene_.lights[*item.indexAt(1)]))
            assets_->warn(fmt::format("{}: there is no object or part \"{}\"", item.text(), excerpt(link)));
    }
}

void SceneDraft::deriveOpenKeys() {
    if (items_.contains(cameraKey)) scene_.camera = readCamera(scene_, keysAt(cameraKey), isBareModel_);
    checkCamera(scene_.camera, cameraKey);
    if (isBareModel_) takeDome(scene_, keysAt({{"sky"}}), *assets_);
    if (isBareModel_ && !keysAt(filmKey)["exposure"]) scene_.film.display.exposure = meteredExposure(scene_);
}

const Scene& SceneDraft::scene() {
    if (isCurrent_) return scene_;
    readItems();
    deriveOpenKeys();
    replaced_.reset();
    isCurrent_ = true;
    return scene_;
}

Framing SceneDraft::framing() {
    return items_.contains(cameraKey) ? framingOf(scene(), keysAt(cameraKey), isBareModel_) : Framing::None;
}

std::vector<std::string> SceneDraft::lookNames() const {
    return namesIn(scene_.looks);
}

std::vector<std::string> SceneDraft::viewNames() const {
    return namesIn(scene_.views);
}

Scene edited(Scene scene, const std::vector<Edit>& edits, Assets& assets) {
    SceneDraft draft(std::move(scene), assets);
    for (const Edit& edit : edits) draft.apply(edit);
    return draft.scene();
}

}  // namespace lucida
