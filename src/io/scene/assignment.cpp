#include "io/scene/assignment.h"

#include <charconv>

#include "core/text.h"
#include "io/scene/assets.h"
#include "io/scene/field_json.h"
#include "io/words.h"

namespace lucida {
namespace {

struct Assignment {
    std::vector<std::string> path;
    std::string_view value;
};

Assignment split(std::string_view text) {
    std::vector<std::string> path(1);
    bool quoted = false;
    for (size_t i = 0; i < text.size() && path.size() < limits::jsonDepth; ++i) {
        if (text[i] == '"') {
            quoted = !quoted;
        } else if (quoted || (text[i] != '.' && text[i] != '=')) {
            path.back() += text[i];
        } else if (text[i] == '.') {
            path.emplace_back();
        } else {
            return {path, text.substr(i + 1)};
        }
    }
    throw Error("expected KEY=VALUE, as in camera.aperture=0.1");
}

Json valueOf(const Assignment& assignment) {
    const std::string& key = assignment.path.back();
    const std::string_view text = assignment.value;
    const bool isName = key == "file" || key == "name" || key == "material" || key == "variant" || key == "animation";
    const bool isJson =
        text.starts_with('"') || (!isName && (text.starts_with('[') || text.starts_with('{') || Json::accept(text)));
    Words words(text);
    const std::optional<double> number = isName ? std::nullopt : words.tryNumber();  // such as .5, which JSON forbids
    const bool isNumber = number && std::isfinite(*number) && words.rest().empty();
    Json value = isJson ? parseJson(text, RepeatedKeys::Refuse) : isNumber ? Json(*number) : Json(text);
    // What is typed at a prompt is relative to the working folder, not to the scene.
    if (key == "file" && value.is_string() && !text.empty() && !value.get<std::string>().starts_with(builtinPrefix)) {
        value = utf8(std::filesystem::absolute(pathFromUtf8(value.get<std::string>())));
    }
    return value;
}

Json& member(Json& parent, const std::string& key, bool isList) {
    if (parent.is_null() && isList) parent = Json::array();
    if (parent.is_null() || parent.is_object()) return parent[key];
    if (!parent.is_array()) throw Error("the value before \"{}\" has no parts; set it whole", excerpt(key));
    size_t index = 0;
    const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), index);
    if (error != std::errc() || end != key.data() + key.size() || index > parent.size()) {
        throw Error("\"{}\" is no index into a list of {}", excerpt(key), parent.size());
    }
    return parent[index];
}

// A misspelt name would otherwise make a new material that nothing uses.
void checkMaterialExists(const Json& scene, const std::string& name) {
    const JsonNode materials = JsonNode(scene)["materials"];
    if (materials[name]) return;
    const std::vector<std::string> names = materials.keys();
    const std::vector<std::string_view> known(names.begin(), names.end());
    throw Error("there is no material \"{}\" (a new one needs its type first); {}", excerpt(name),
                alternatives(name, known));
}

// Drops the keys that belonged to a material's or a light's former type.
template <class Typed>
void retype(Json& json) {
    Typed typed{.type = readEnum<decltype(Typed::type)>(JsonNode(json)["type"])};
    Json kept = {{"type", json["type"]}};
    for (const Field& field : fieldsOf(typed)) {
        if (const std::string key(field.key); json.contains(key)) kept[key] = json[key];
    }
    json = kept;
}

}  // namespace

void assign(Json& scene, std::string_view text) {
    const Assignment assignment = split(text);
    const std::vector<std::string>& path = assignment.path;
    const bool inMaterial = path.size() == 3 && path[0] == "materials";
    if (inMaterial && path[2] != "type") checkMaterialExists(scene, path[1]);

    Json* parent = nullptr;
    Json* target = &scene;
    for (size_t i = 0; i < path.size(); ++i) {
        parent = target;
        target = &member(*parent, path[i], i == 1 && (path[0] == "objects" || path[0] == "lights"));
    }
    *target = valueOf(assignment);

    const bool inOverride = path.size() == 5 && path[2] == "overrides";
    if (path.back() == "type" && (inMaterial || inOverride)) retype<Material>(*parent);
    if (path.back() == "type" && path.size() == 3 && path[0] == "lights") retype<Light>(*parent);
    if (path.size() == 2 && path[0] == "sky" && (path[1] == "color" || path[1] == "file"))
        parent->erase(path[1] == "color" ? "file" : "color");
}

}  // namespace lucida
