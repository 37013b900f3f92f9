#include "io/scene/scene_writer.h"

#include "io/scene/field_tree.h"
#include "io/scene/scene_reader.h"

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

// Left out, these two would frame the scene.
Tree cameraTree(const Camera& camera) {
    return differences(camera, {}, {{"position", treeOf(camera.position)}, {"target", treeOf(camera.target)}});
}

// One line for each section, material, object, light and view.
std::string textOf(const Tree& scene, Names names) {
    const auto dump = [&](const Tree& tree) {
        return tree.dump(-1, ' ', false,
                         names == Names::Exact ? Tree::error_handler_t::strict : Tree::error_handler_t::replace);
    };
    std::string text = "{";
    for (const auto& section : scene.items()) {
        const Tree& value = section.value();
        text += fmt::format("{}\n  \"{}\": ", text.size() > 1 ? "," : "", section.key());
        if (!value.is_array() && section.key() != "materials" && section.key() != "views") {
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
    const Tree source = scene.sky.image ? Tree{{"file", referenceTo(scene.sky.file, folder)}}
                                        : Tree{{"color", treeOf(scene.sky.color)}};
    tree["sky"] = differences(scene.sky, {.color = scene.sky.color, .file = scene.sky.file}, source);
    for (const auto& [name, material] : scene.materials) tree["materials"][name] = wholeMaterial(material);
    for (const Object& object : scene.objects) tree["objects"].push_back(objectTree(object, folder));
    for (const Light& light : scene.lights)
        tree["lights"].push_back(differences(light, Light{.type = light.type}, {{"type", treeOf(light.type)}}));
    if (scene.still != StillSettings()) tree["still"] = differences(scene.still, {});
    for (const auto& [name, camera] : scene.views) tree["views"][name] = cameraTree(camera);
    try {
        return textOf(tree, names);
    } catch (const Tree::type_error&) {
        throw Error("a name or a path in the scene is not UTF-8, which JSON needs");
    }
}

void saveScene(const Scene& scene, const Path& path) {
    writeFile(path, within(utf8(path), [&] { return sceneText(scene, folderOf(path)); }));
}

}  // namespace lucida
