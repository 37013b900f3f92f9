#include "io/scene/scene_writer.h"

#include "io/scene/edit.h"
#include "io/scene/field_tree.h"
#include "io/scene/item_reader.h"
#include "io/scene/references.h"
#include "scene/maps.h"

namespace lucida {
namespace {

// Adds to `tree` the fields of `value` that are required or are not as in `defaults`.
template <class T>
Tree differences(T value, T defaults, Tree tree = Tree::object()) {
    const Fields fields = fieldsOf(value);
    const Fields usual = fieldsOf(defaults);
    for (size_t i = 0; i < fields.size(); ++i) {
        if (fields[i].required || valueOf(fields[i]) != valueOf(usual[i]))
            tree[std::string(fields[i].key)] = valueOf(fields[i]);
    }
    return tree;
}

template <class T>
Tree withFile(const T& value, const Path& folder) {
    Tree tree = differences(value, {});
    tree["file"] = referenceTo(value.file, folder);
    return tree;
}

Tree changesOf(const Material& material, Material base, const Path& folder, Tree tree = Tree::object()) {
    if (material.maps.empty()) return differences(material, base, tree);
    Tree maps = Tree::object();
    for (const auto& [key, slot] : mapSlots(material.type)) {
        const auto map = material.maps.find(slot);
        if (map == material.maps.end()) continue;
        maps[std::string(key)] = map->second.file.empty() ? Tree() : withFile(map->second, folder);
        if (!map->second.file.empty()) makeRoomForMap(base, slot);
    }
    tree = differences(material, base, tree);
    tree["maps"] = maps;
    return tree;
}

Tree wholeMaterial(const Material& material, const Path& folder) {
    return changesOf(material, defaultMaterial(material.type), folder, {{"type", treeOf(material.type)}});
}

Tree objectTree(const Object& object, const Path& folder) {
    const Object usual{.shape = object.shape, .shadowCatcher = object.catcher.has_value()};
    Tree tree =
        object.model ? differences(object, usual) : differences(object, usual, {{"shape", treeOf(object.shape)}});
    if (object.catcher) tree["catcher"] = differences(*object.catcher, {});
    for (const Label& label : object.labels) tree["labels"].push_back(withFile(label, folder));
    if (!object.model) return tree;

    tree["file"] = referenceTo(object.file, folder);
    for (const auto& [name, own] : object.model->materials) {
        const auto found = object.overrides.find(name);
        if (found == object.overrides.end()) continue;
        const Material& changed = found->second;
        const bool isReplaced = changed.type != own.type || changed.textures != own.textures;
        tree["overrides"][name] = isReplaced ? wholeMaterial(changed, folder) : changesOf(changed, own, folder);
    }
    // A list of pairs, since looking each key up would take quadratic time.
    Tree::object_t parts;
    for (const auto& [key, change] : object.parts) parts.emplace_back(key, differences(change, {}));
    if (!parts.empty()) tree["parts"] = std::move(parts);
    return tree;
}

Tree lookTree(const Look& look, const Path& folder) {
    Tree tree = Tree::object();
    for (const auto& [key, text] : look) {
        Json value = Json::parse(text);
        changePaths(value, KeyPath::parse(key), [&](const std::string& file) { return referenceTo(file, folder); });
        tree[key] = value;
    }
    return tree;
}

// Left out, these two would frame the scene.
Tree cameraTree(const Camera& camera) {
    return differences(camera, {}, {{"position", treeOf(camera.position)}, {"target", treeOf(camera.target)}});
}

Tree skyTree(const Sky& sky, const Path& folder) {
    Tree source = sky.image ? Tree{{"file", referenceTo(sky.file, folder)}} : Tree{{"color", treeOf(sky.color)}};
    if (sky.sun) source = Tree{{"sun", differences(*sky.sun, {})}};
    return differences(sky, {.color = sky.color, .file = sky.file}, source);
}

Tree lightTree(Light light, const Path& folder) {
    for (std::string* file : {&light.profile, &light.map}) {
        if (!file->empty()) *file = referenceTo(*file, folder);
    }
    return differences(light, Light{.type = light.type}, {{"type", treeOf(light.type)}});
}

// One line for each section, material, object, light, view and look.
std::string textOf(const Tree& scene, Names names) {
    const auto dump = [&](const Tree& tree) {
        return tree.dump(-1, ' ', false,
                         names == Names::Exact ? Tree::error_handler_t::strict : Tree::error_handler_t::replace);
    };
    std::string text = "{";
    for (const auto& section : scene.items()) {
        const Tree& value = section.value();
        text += fmt::format("{}\n  \"{}\": ", text.size() > 1 ? "," : "", section.key());
        if (!value.is_array() && section.key() != "materials" && section.key() != "views" && section.key() != "looks") {
            text += dump(value);
            continue;
        }
        std::string lines;
        for (const auto& item : value.items()) {
            lines += fmt::format("{}\n    {}{}", lines.empty() ? "" : ",",
                                 value.is_array() ? "" : dump(item.key()) + ": ", dump(item.value()));
        }
        text += value.is_array() ? "[" + lines + "\n  ]" : "{" + lines + "\n  }";
    }
    return text + "\n}\n";
}

}  // namespace

std::string sceneText(const Scene& scene, const Path& folder, Names names) {
    Tree tree{{"version", sceneVersion}};
    tree["camera"] = cameraTree(scene.camera);
    tree["film"] = differences(scene.film, {});
    tree["render"] = differences(scene.render, {});
    tree["sky"] = skyTree(scene.sky, folder);
    for (const auto& [name, material] : scene.materials) tree["materials"][name] = wholeMaterial(material, folder);
    for (const Object& object : scene.objects) tree["objects"].push_back(objectTree(object, folder));
    for (const Light& light : scene.lights) tree["lights"].push_back(lightTree(light, folder));
    if (scene.still != StillSettings()) tree["still"] = differences(scene.still, {});
    for (const auto& [name, camera] : scene.views) tree["views"][name] = cameraTree(camera);
    for (const auto& [name, look] : scene.looks) tree["looks"][name] = lookTree(look, folder);
    try {
        return textOf(tree, names);
    } catch (const Tree::type_error&) {
        throw Error("a name or a path in the scene is not UTF-8, which JSON needs");
    }
}

Json keysOfItem(const Scene& scene, const KeyPath& item) {
    const std::string& section = item[0];
    if (section == "camera") return cameraTree(scene.camera);
    if (section == "film") return differences(scene.film, {});
    if (section == "render") return differences(scene.render, {});
    if (section == "still") return differences(scene.still, {});
    if (section == "sky") return skyTree(scene.sky, {});
    if (section == "materials") return wholeMaterial(scene.materials.at(item[1]), {});
    if (section == "views") return cameraTree(scene.views.at(item[1]));
    if (section == "looks") return lookTree(scene.looks.at(item[1]), {});
    if (section == "objects") return objectTree(scene.objects.at(*item.indexAt(1)), {});
    return section == "lights" ? Json(lightTree(scene.lights.at(*item.indexAt(1)), {})) : Json();
}

namespace {

// All that a look of materials can change.
Look wholeLookOf(const Scene& scene) {
    Look look;
    const auto keep = [&](const KeyPath& key, const Json& value) {
        look[key.text()] = value.dump(-1, ' ', false, Json::error_handler_t::replace);
    };
    for (const auto& [name, material] : scene.materials) keep({{"materials", name}}, wholeMaterial(material, {}));
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        const KeyPath object = KeyPath{{"objects"}} / i;
        const Json keys = keysOfItem(scene, object);
        keep(object / "material", scene.objects[i].material);
        if (!scene.objects[i].model) continue;
        for (const char* name : {"overrides", "parts"}) keep(object / name, keys.value(name, Json::object()));
    }
    return look;
}

}  // namespace

void keepLook(Scene& scene, const std::string& name, const Scene& original) {
    const Look before = wholeLookOf(original);
    Look look;
    for (const auto& [key, value] : wholeLookOf(scene)) {
        const auto isInIt = [&key = key](const auto& other) { return other.second.contains(key); };
        const auto old = before.find(key);
        if (old != before.end() && old->second == value && std::ranges::none_of(scene.looks, isInIt)) continue;
        look[key] = value;
        if (old == before.end()) continue;
        for (auto& [other, keys] : scene.looks) keys.try_emplace(key, old->second);
    }
    scene.looks[name] = look;
}

void saveScene(const Scene& scene, const Path& path) {
    writeFile(path, within(utf8(path), [&] { return sceneText(scene, folderOf(path)); }));
}

}  // namespace lucida
