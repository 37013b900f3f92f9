#include "io/scene_writer.h"

#include <nlohmann/json.hpp>

#include "io/scene_reader.h"
#include "io/words.h"
#include "scene/fields.h"

namespace lucida {
namespace {

using Tree = nlohmann::ordered_json;

template <class T>
Tree treeOf(const T& value) {
    if constexpr (std::is_same_v<T, float>) {
        return Words(fmt::format("{}", value)).number();  // 0.1, not 0.10000000149
    } else if constexpr (std::is_enum_v<T>) {
        return namesOf<T>[static_cast<size_t>(value)];
    } else if constexpr (std::derived_from<T, vec3>) {
        const bool isOneNumber = !std::is_same_v<T, vec3> && value.x == value.y && value.y == value.z;
        return isOneNumber ? treeOf(value.x) : Tree{treeOf(value.x), treeOf(value.y), treeOf(value.z)};
    } else if constexpr (std::is_same_v<T, Triple> || std::is_same_v<T, ColorTriple>) {
        return Tree::array({treeOf(value[0]), treeOf(value[1]), treeOf(value[2])});
    } else if constexpr (requires { value.has_value(); }) {
        return value ? treeOf(*value) : Tree();
    } else {
        return value;
    }
}

// Adds to `tree` the fields of `value` that are required or are not as in `defaults`.
template <class T>
Tree differences(T value, T defaults, Tree tree = Tree::object()) {
    const auto written = [](const Field& field) {
        return std::visit([](const auto* member) { return treeOf(*member); }, field.value);
    };
    const Fields fields = fieldsOf(value);
    const Fields usual = fieldsOf(defaults);
    for (size_t i = 0; i < fields.size(); ++i) {
        if (fields[i].required || written(fields[i]) != written(usual[i]))
            tree[std::string(fields[i].key)] = written(fields[i]);
    }
    return tree;
}

Tree wholeMaterial(const Material& material) {
    return differences(material, defaultMaterial(material.type), {{"type", treeOf(material.type)}});
}

std::string referenceTo(const std::string& file, const Path& folder) {
    return file.starts_with(builtinPrefix) ? file : utf8(pathFromUtf8(file).lexically_proximate(folder));
}

Tree objectTree(const Object& object, const Path& folder) {
    if (!object.model) return differences(object, Object{.shape = object.shape}, {{"shape", treeOf(object.shape)}});
    Tree tree = differences(object, Object{.shape = object.shape});
    tree["file"] = referenceTo(object.file, folder);
    for (const auto& [name, own] : object.model->materials) {
        const auto found = object.overrides.find(name);
        if (found == object.overrides.end()) continue;
        const Material& changed = found->second;
        const bool isReplaced = changed.type != own.type || changed.textures != own.textures;
        tree["overrides"][name] = isReplaced ? wholeMaterial(changed) : differences(changed, own);
    }
    return tree;
}

// One line for each section, material, object and light.
std::string textOf(const Tree& scene) {
    std::string text = "{";
    for (const auto& section : scene.items()) {
        const Tree& value = section.value();
        text += fmt::format("{}\n  \"{}\": ", text.size() > 1 ? "," : "", section.key());
        if (!value.is_array() && section.key() != "materials") {
            text += value.dump();
            continue;
        }
        std::string lines;
        for (const auto& item : value.items()) {
            lines += fmt::format("{}\n    {}{}", lines.empty() ? "" : ",",
                                 value.is_array() ? "" : Tree(item.key()).dump() + ": ", item.value().dump());
        }
        text += value.is_array() ? "[" + lines + "\n  ]" : "{" + lines + "\n  }";
    }
    return text + "\n}\n";
}

}  // namespace

void saveScene(const Scene& scene, const Path& path) {
    const Path folder = std::filesystem::weakly_canonical(std::filesystem::absolute(path).parent_path());
    Tree tree{{"version", sceneVersion}};
    // Left out, these two would frame the scene.
    tree["camera"] = differences(
        scene.camera, {}, {{"position", treeOf(scene.camera.position)}, {"target", treeOf(scene.camera.target)}});
    tree["film"] = differences(scene.film, {});
    tree["render"] = differences(scene.render, {});
    const Tree source = scene.sky.image ? Tree{{"file", referenceTo(scene.sky.file, folder)}}
                                        : Tree{{"color", treeOf(scene.sky.color)}};
    tree["sky"] = differences(scene.sky, {.color = scene.sky.color, .file = scene.sky.file}, source);
    for (const auto& [name, material] : scene.materials) tree["materials"][name] = wholeMaterial(material);
    for (const Object& object : scene.objects) tree["objects"].push_back(objectTree(object, folder));
    for (const Light& light : scene.lights)
        tree["lights"].push_back(differences(light, Light{.type = light.type}, {{"type", treeOf(light.type)}}));
    try {
        writeFile(path, textOf(tree));
    } catch (const Tree::type_error&) {
        throw Error("a name or a path in the scene is not UTF-8, which JSON needs");
    }
}

}  // namespace lucida
