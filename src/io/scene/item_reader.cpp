#include "io/scene/item_reader.h"

#include <set>

#include "core/text.h"
#include "io/ies.h"
#include "io/scene/field_json.h"
#include "io/scene/framing.h"
#include "io/scene/material_json.h"
#include "io/scene/references.h"
#include "scene/maps.h"
#include "scene/parts.h"

namespace lucida {
namespace {

template <class Thing>
Thing readPlain(const JsonNode& node) {
    Thing thing;
    readFields(node, fieldsOf(thing));
    return thing;
}

void checkVersion(const JsonNode& node) {
    if (node.json().is_null())
        node.fail(fmt::format("it is missing; a scene begins with \"version\": {}", sceneVersion),
                  KeyError::Kind::Missing);
    Json holder;
    if (const auto version = node.unquoted(holder).integer(1); version > sceneVersion)
        throw Error("it has version {}, and this Lucida reads up to version {}", version, sceneVersion);
}

Sky readSkyKeys(const JsonNode& node, const Path& folder) {
    Sky sky;
    readFields(node, fieldsOf(sky), {"sun"});
    if (node["color"] && node["file"]) node.fail("it has both a color and a file; keep one", KeyError::Kind::Conflict);
    if (node["sun"] && !node["sun"].json().is_null()) {
        if (node["color"] || node["file"])
            node.fail("it has a sun, and so needs no color or file", KeyError::Kind::Conflict);
        sky.sun = readPlain<Sun>(node["sun"]);
    } else if (!node["color"]) {
        sky.file = node["file"] ? resolveFile(node["file"], folder) : defaultSky;
    }
    return sky;
}

Light readLight(const JsonNode& node, const Path& folder) {
    using Keys = std::vector<std::string_view>;
    Light light;
    if (node["type"]) light.type = readEnum<LightType>(node["type"]);
    readFields(node, fieldsOf(light), light.type == LightType::Sun ? Keys{"type"} : Keys{"type", "lumens"});
    if (node["lumens"] && node["intensity"])
        node.fail("it has both lumens and an intensity; keep one", KeyError::Kind::Conflict);
    if (!light.profile.empty()) light.profile = resolveFile(node["profile"], folder);
    if (!light.map.empty()) light.map = resolveFile(node["map"], folder);
    return light;
}

Object readObject(const JsonNode& node, const Path& folder) {
    using Keys = std::vector<std::string_view>;
    Object object;
    if (!node["shape"] && !node["file"]) node.expected(R"(an object with a "shape" or a "file")");
    object.shape = node["shape"] ? readEnum<Shape>(node["shape"]) : Shape::Model;
    readFields(node, fieldsOf(object),
               node["shape"] ? Keys{"shape", "labels", "catcher"} : Keys{"overrides", "parts", "labels", "catcher"});
    for (const JsonNode& label : node["labels"].items()) {
        object.labels.push_back(readPlain<Label>(label));
        object.labels.back().file = resolveFile(label["file"], folder);
    }
    if (node["catcher"]) object.catcher = readPlain<Catcher>(node["catcher"]);
    if (node["catcher"] && !node["shadow_catcher"]) object.shadowCatcher = true;
    for (const std::string& name : node["parts"].keys())
        object.parts[name] = readPlain<PartChange>(node["parts"][name]);
    if (object.shape == Shape::Model) object.file = resolveFile(node["file"], folder);
    return object;
}

Look readLook(const JsonNode& node, const Path& folder) {
    Look look;
    for (const std::string& key : node.keys()) {
        Json value = node[key].json();
        changePaths(value, KeyPath::parse(key),
                    [&](const std::string& file) { return utf8((folder / pathFromUtf8(file)).lexically_normal()); });
        look[key] = value.dump(-1, ' ', false, Json::error_handler_t::replace);
    }
    return look;
}

// Gives an error in loading a file the key that names that file.
template <class Load>
auto loadFor(const KeyPath& owner, const Load& load, std::string_view key = "file") {
    try {
        return load();
    } catch (const Error& error) {
        throw KeyError(owner / key, KeyError::Kind::Unreadable, error.what());
    }
}

void loadMapsAt(const KeyPath& key, Material& material, Assets& assets) {
    if (material.maps.empty()) return;
    for (const auto& entry : mapSlots(material.type)) {
        const auto map = material.maps.find(entry.second);
        if (map == material.maps.end() || map->second.file.empty()) continue;
        map->second.image =
            loadFor(key / "maps" / entry.first, [&] { return assets.texture(map->second.file, map->first); });
    }
}

std::string keyOfPart(const Model& model, const std::string& name, const JsonNode& node) {
    try {
        return model.parts[findPart(model, name)].key;
    } catch (const Error& error) {
        node.fail(error.what(), KeyError::Kind::UnknownKey);
    }
}

// A file may name a part by the end of its path. The scene holds the model's own key for it.
void findParts(const JsonNode& node, Object& object) {
    if (object.parts.empty()) return;
    std::set<std::string_view> keys;
    for (const Model::Part& part : object.model->parts) keys.insert(part.key);
    for (const auto& entry : std::exchange(object.parts, {})) {
        const std::string& name = entry.first;
        const std::string key = keys.contains(name) ? name : keyOfPart(*object.model, name, node[name]);
        if (!object.parts.emplace(key, entry.second).second) node[name].fail("another key names the same part");
    }
}

void readOverrides(const JsonNode& node, Object& object, const Path& folder) {
    if (!node) return;
    std::map<std::string_view, const Material*> own;
    for (const auto& [name, material] : object.model->materials) own[name] = &material;
    for (const std::string& name : node.keys()) {
        const auto former = object.model->formerNames.find(name);
        const bool isFormer = !own.contains(name) && former != object.model->formerNames.end();
        const std::string& present = isFormer ? object.model->materials[former->second].name : name;
        if (!own.contains(present))
            node[name].fail("the model has no such material; " + alternatives(name, keysOf(own)),
                            KeyError::Kind::UnknownKey);
        object.overrides[present] = readMaterial(node[name], *own[present], folder);
    }
}

void loadLight(Light& light, const JsonNode& node, Assets& assets) {
    if (!light.map.empty())
        light.image = loadFor(
            node.key(), [&] { return assets.texture(light.map, Slot::Emission); }, "map");
    if (!light.profile.empty())
        light.image = loadFor(
            node.key(), [&] { return assets.profile(light.profile); }, "profile");
    if (!node["lumens"]) return;
    float lumens = 0;
    readField(node["lumens"], lumensField(lumens));
    light.intensity = std::min(lumens / std::max(lumensPerCandela(light), 1e-12F), limits::coordinate);
}

void loadObject(Object& object, const JsonNode& node, const Path& folder, Assets& assets) {
    const KeyPath key = node.key();
    if (object.shape == Shape::Model) {
        object.model = loadFor(key, [&] { return assets.model(object); });
        readOverrides(node["overrides"], object, folder);
        findParts(node["parts"], object);
        for (size_t i = 0; i < object.labels.size(); ++i) {
            if (!object.labels[i].part.empty())
                keyOfPart(*object.model, object.labels[i].part, node["labels"].item(i)["part"]);
        }
    }
    for (auto& [name, material] : object.overrides) loadMapsAt(key / "overrides" / name, material, assets);
    for (size_t i = 0; i < object.labels.size(); ++i)
        object.labels[i].image = loadFor(key / "labels" / i, [&] { return assets.texture(object.labels[i].file, {}); });
}

}  // namespace

void readItem(Scene& scene, const JsonNode& keys, const Path& folder) {
    constexpr auto sections = spelt("version", "camera", "film", "render", "sky", "materials", "objects", "lights",
                                    "still", "views", "looks", "$schema");
    const KeyPath item = keys.key();
    const std::string section = item.size() > 0 ? item[0] : "";
    if (std::ranges::count(sections, section) == 0)
        keys.fail("unknown key; " + alternatives(section, sections), KeyError::Kind::UnknownKey);
    if (section == "version") checkVersion(keys);
    if (section == "camera") scene.camera = readCameraKeys(keys, {});
    if (section == "film") scene.film = readPlain<Film>(keys);
    if (section == "render") scene.render = readPlain<RenderSettings>(keys);
    if (section == "still") scene.still = readPlain<StillSettings>(keys);
    if (section == "sky") scene.sky = readSkyKeys(keys, folder);

    // A whole collection is an item only if it is of the wrong type.
    const bool isList = section == "objects" || section == "lights";
    const bool isNamed = section == "materials" || section == "views" || section == "looks";
    if (item.size() == 1 && (isList || isNamed)) keys.expected(isList ? "a list" : "an object");
    if (section == "materials") scene.materials[item[1]] = readMaterial(keys, {}, folder);
    if (section == "views") scene.views[item[1]] = readCameraKeys(keys, {});
    if (section == "looks") scene.looks[item[1]] = readLook(keys, folder);
    if (section == "objects") scene.objects[*item.indexAt(1)] = readObject(keys, folder);
    if (section == "lights") scene.lights[*item.indexAt(1)] = readLight(keys, folder);
}

void loadItem(Scene& scene, const JsonNode& keys, const Path& folder, Assets& assets) {
    const KeyPath item = keys.key();
    if (item[0] == "sky" && !scene.sky.file.empty())
        scene.sky.image = loadFor(item, [&] { return assets.sky(scene.sky.file); });
    if (item[0] == "materials") loadMapsAt(item, scene.materials.at(item[1]), assets);
    if (item[0] == "lights") loadLight(scene.lights[*item.indexAt(1)], keys, assets);
    if (item[0] == "objects") loadObject(scene.objects[*item.indexAt(1)], keys, folder, assets);
}

}  // namespace lucida
