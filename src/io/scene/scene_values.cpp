#include "io/scene/scene_values.h"

#include "core/text.h"
#include "io/scene/edit.h"
#include "io/scene/field_tree.h"
#include "scene/maps.h"

namespace lucida {
namespace {

template <class T>
Tree allOf(T value, Tree tree = Tree::object()) {
    for (const Field& field : fieldsOf(value)) tree[std::string(field.key)] = componentsOf(field);
    return tree;
}

Tree allOfMaterial(const Material& material) {
    Tree tree = allOf(material, {{"type", treeOf(material.type)}});
    for (const auto& [key, slot] : mapSlots(material.type)) {
        const auto map = material.maps.find(slot);
        if (map != material.maps.end())
            tree["maps"][std::string(key)] = map->second.image ? allOf(map->second) : Tree();
    }
    return tree;
}

Tree allOfObject(const Object& object) {
    Tree tree = object.model ? allOf(object) : allOf(object, {{"shape", treeOf(object.shape)}});
    if (object.shadowCatcher) tree["catcher"] = allOf(object.catcher.value_or(Catcher()));
    tree["labels"] = Tree::array();
    for (const Label& label : object.labels) tree["labels"].push_back(allOf(label));
    if (!object.model) return tree;
    for (const auto& [name, own] : object.model->materials) {
        const Material& material = object.overrides.contains(name) ? object.overrides.at(name) : own;
        Tree& keys = tree["overrides"][name] = allOfMaterial(material);
        if (material.type == own.type && !material.textures.empty())
            keys.erase("type");  // which would replace it, and drop its textures
    }
    Tree::object_t parts;
    for (const Model::Part& part : object.model->parts)
        parts.emplace_back(part.key, allOf(object.parts.contains(part.key) ? object.parts.at(part.key) : PartChange()));
    tree["parts"] = std::move(parts);
    return tree;
}

// Objects can be many, so only those on the path are filled in.
Tree allAlong(const Scene& scene, const KeyPath& path) {
    Tree tree{{"version", 1},
              {"camera", allOf(scene.camera)},
              {"film", allOf(scene.film)},
              {"render", allOf(scene.render)},
              {"still", allOf(scene.still)},
              {"sky", allOf(scene.sky)},
              {"objects", Tree::array()},
              {"lights", Tree::array()}};
    if (path.size() == 1) tree["sky"].erase(scene.sky.image ? "color" : "file");
    if (path.size() == 1 && scene.sky.sun) tree["sky"].erase("color");
    if (scene.sky.sun) tree["sky"]["sun"] = allOf(*scene.sky.sun);
    if (path.size() > 1) tree["camera"]["focal_length"] = treeOf(scene.camera.focalLength());
    for (const char* section : {"materials", "views", "looks"}) tree[section] = Tree::object();
    for (const auto& [name, material] : scene.materials) tree["materials"][name] = allOfMaterial(material);
    for (const auto& [name, camera] : scene.views) tree["views"][name] = allOf(camera);
    for (const auto& [name, look] : scene.looks) {
        Tree& keys = tree["looks"][name] = Tree::object();
        for (const auto& [key, value] : look) keys[key] = Tree::parse(value);
    }
    for (const Light& light : scene.lights) tree["lights"].push_back(allOf(light, {{"type", treeOf(light.type)}}));
    for (size_t i = 0; path[0] == "objects" && i < scene.objects.size(); ++i) {
        const bool isOnPath = path.size() == 1 || indexInto(path, 1, scene.objects.size()) == i;
        tree["objects"].push_back(isOnPath ? allOfObject(scene.objects[i]) : Tree());
    }
    return tree;
}

const Tree& memberOf(const Tree& tree, const KeyPath& key, size_t depth) {
    if (tree.is_array()) return tree[indexInto(key, depth, tree.size())];
    if (tree.contains(key[depth])) return tree[key[depth]];
    throw KeyError(key.first(depth + 1), KeyError::Kind::UnknownKey,
                   tree.is_object()
                       ? "unknown key; " + alternatives(key[depth], keysOf(tree.get_ref<const Tree::object_t&>()))
                       : "the value before it has no parts");
}

}  // namespace

std::string valueOfKey(const Scene& scene, const KeyPath& key) {
    if (key.size() == 0) throw Error("expected a key, such as camera.aperture");
    const Tree all = allAlong(scene, key);
    const Tree* value = &all;
    for (size_t depth = 0; depth < key.size(); ++depth) value = &memberOf(*value, key, depth);
    return value->dump(-1, ' ', false, Tree::error_handler_t::replace);
}

}  // namespace lucida
