#include "scene/field_at.h"

#include "scene/maps.h"

namespace lucida {
namespace {

// Each of these follows `key` from `depth` on, and returns the fields of the thing where it ends.
Fields fieldsBelow(Material& material, const KeyPath& key, size_t depth);
Fields fieldsBelow(Object& object, const KeyPath& key, size_t depth);

template <class Thing>
Fields fieldsBelow(Thing& thing, const KeyPath& key, size_t depth) {
    return depth == key.size() ? fieldsOf(thing) : Fields();
}

template <class Thing>
Fields fieldsAmong(std::vector<Thing>& list, const KeyPath& key, size_t depth) {
    const std::optional<size_t> index = key.indexAt(depth);
    return index && *index < list.size() ? fieldsBelow(list[*index], key, depth + 1) : Fields();
}

template <class Thing>
Fields fieldsAmong(std::map<std::string, Thing>& named, const KeyPath& key, size_t depth) {
    const auto found = depth < key.size() ? named.find(key[depth]) : named.end();
    return found != named.end() ? fieldsBelow(found->second, key, depth + 1) : Fields();
}

Fields fieldsBelow(Material& material, const KeyPath& key, size_t depth) {
    if (depth == key.size()) return fieldsOf(material);
    if (depth + 2 != key.size() || key[depth] != "maps") return {};
    const auto slots = mapSlots(material.type);
    const auto slot = slots.find(key[depth + 1]);
    const auto map = slot != slots.end() ? material.maps.find(slot->second) : material.maps.end();
    return map != material.maps.end() && map->second.image ? fieldsOf(map->second) : Fields();
}

Fields fieldsBelow(Object& object, const KeyPath& key, size_t depth) {
    if (depth == key.size()) return fieldsOf(object);
    if (key[depth] == "labels") return fieldsAmong(object.labels, key, depth + 1);
    if (key[depth] == "parts") return fieldsAmong(object.parts, key, depth + 1);
    if (key[depth] == "overrides") return fieldsAmong(object.overrides, key, depth + 1);
    return key[depth] == "catcher" && object.catcher ? fieldsBelow(*object.catcher, key, depth + 1) : Fields();
}

Fields fieldsInScene(Scene& scene, const KeyPath& key) {
    if (key[0] == "camera") return fieldsBelow(scene.camera, key, 1);
    if (key[0] == "film") return fieldsBelow(scene.film, key, 1);
    if (key[0] == "render") return fieldsBelow(scene.render, key, 1);
    if (key[0] == "still") return fieldsBelow(scene.still, key, 1);
    if (key == KeyPath{{"sky", "sun"}} && scene.sky.sun) return fieldsOf(*scene.sky.sun);
    if (key[0] == "sky") return fieldsBelow(scene.sky, key, 1);
    if (key[0] == "materials") return fieldsAmong(scene.materials, key, 1);
    if (key[0] == "views") return fieldsAmong(scene.views, key, 1);
    if (key[0] == "objects") return fieldsAmong(scene.objects, key, 1);
    return key[0] == "lights" ? fieldsAmong(scene.lights, key, 1) : Fields();
}

}  // namespace

std::optional<Field> fieldAt(Scene& scene, const KeyPath& key) {
    if (key.size() < 2) return std::nullopt;
    const Fields fields = fieldsInScene(scene, key.first(key.size() - 1));
    const auto found = std::ranges::find(fields, key.names.back(), &Field::key);
    return found != fields.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace lucida
