#include "io/scene/edit.h"

#include "core/text.h"
#include "io/scene/field_json.h"
#include "io/scene/references.h"
#include "io/words.h"
#include "scene/maps.h"

namespace lucida {
namespace {

// Setting the first key of a pair removes the second from beside it.
constexpr std::array<std::pair<const char*, const char*>, 15> otherWays{{{"file", "color"},
                                                                         {"color", "file"},
                                                                         {"color", "sun"},
                                                                         {"file", "sun"},
                                                                         {"sun", "color"},
                                                                         {"sun", "file"},
                                                                         {"fov", "focal_length"},
                                                                         {"focal_length", "fov"},
                                                                         {"aperture", "f_stop"},
                                                                         {"intensity", "lumens"},
                                                                         {"lumens", "intensity"},
                                                                         {"elevation", "time"},
                                                                         {"azimuth", "time"},
                                                                         {"fov", "intrinsics"},
                                                                         {"focal_length", "intrinsics"}}};

// Such a value is text even if it looks like a number, as the name 12 does.
bool takesName(const KeyPath& key, std::string_view text) {
    constexpr auto names = spelt("file", "preset", "name", "material", "variant", "animation", "group", "part");
    const bool isMapByPath = namesFile(key) && !text.starts_with('{') && text != "null";
    return isMapByPath || std::ranges::count(names, key.names.back()) > 0;
}

Json typedValue(const KeyPath& key, std::string_view text) {
    if (text.starts_with('"')) return parseJson(text, RepeatedKeys::Refuse);
    if (takesName(key, text)) return text;
    if (text.starts_with('[') || text.starts_with('{') || Json::accept(text))
        return parseJson(text, RepeatedKeys::Refuse);
    Words words(text);
    const std::optional<double> number = words.tryNumber();  // such as .5, which JSON forbids
    return number && std::isfinite(*number) && words.rest().empty() ? Json(*number) : Json(text);
}

// The member that the name at `depth` picks from `parent`. It is made if it is not there.
Json& memberAt(Json& parent, const KeyPath& key, size_t depth) {
    if (parent.is_string() && namesFile(key.first(depth))) parent = {{"file", parent}};
    if (parent.is_null() && depth == 3 && key[2] == "labels") parent = Json::array();
    if (parent.is_null() || parent.is_object()) return parent[key[depth]];
    if (!parent.is_array())
        throw KeyError(key.first(depth), KeyError::Kind::BadValue, "its value has no parts; set it whole");
    return parent[indexInto(key, depth, parent.size(), true)];
}

// Drops the keys that belonged to a material's or a light's former type.
template <class Typed>
void retype(Json& json, const KeyPath& owner) {
    Typed typed{.type = readEnum<decltype(Typed::type)>(JsonNode(json, owner)["type"])};
    Json kept = {{"type", json["type"]}};
    for (const Field& field : fieldsOf(typed)) {
        if (const std::string key(field.key); json.contains(key)) kept[key] = json[key];
    }
    if constexpr (std::is_same_v<Typed, Material>) {
        for (const auto& [slot, unused] : mapSlots(typed.type)) {
            if (const std::string key(slot); JsonNode(json)["maps"][key]) kept["maps"][key] = json["maps"][key];
        }
    }
    json = kept;
}

}  // namespace

Edit Edit::parse(std::string_view assignment) {
    const std::optional<size_t> length = KeyPath::lengthInAssignment(assignment);
    if (!length) throw Error("expected KEY=VALUE, as in camera.aperture=0.1");
    return parse(KeyPath::parse(assignment.substr(0, *length)), assignment.substr(*length + 1));
}

Edit Edit::parse(const KeyPath& key, std::string_view value) {
    if (key.size() == 0 || key.size() >= limits::jsonDepth) throw Error("expected a key, such as camera.aperture");
    if (key.size() == 1 && (key[0] == "look" || key[0] == "view")) return {key, value};
    Edit edit{key, typedValue(key, value)};
    changePaths(edit.value, key,
                [](const std::string& file) { return utf8(std::filesystem::absolute(pathFromUtf8(file))); });
    return edit;
}

// JSON keeps no order, so what replaces a whole thing goes before what changes its keys.
std::vector<Edit> editsOf(const Look& look) {
    std::vector<Edit> edits;
    for (const auto& [key, value] : look)
        edits.push_back({KeyPath::parse(key.empty() ? "\"\"" : key), Json::parse(value)});
    std::ranges::stable_sort(edits, {}, [](const Edit& edit) {
        return std::pair(edit.key.size(), edit.key.names.back() != "type" && edit.key.names.back() != "preset");
    });
    return edits;
}

size_t indexInto(const KeyPath& key, size_t depth, size_t size, bool mayAppend) {
    const std::optional<size_t> index = key.indexAt(depth);
    if (index && (*index < size || (mayAppend && *index == size))) return *index;
    throw KeyError(key.first(depth), KeyError::Kind::UnknownKey,
                   fmt::format("\"{}\" is no index into a list of {}", excerpt(key[depth]), size));
}

void applyToKeys(const Edit& edit, Json& keys, size_t depth) {
    const KeyPath& key = edit.key;
    Json* parent = nullptr;
    Json* target = &keys;
    for (; depth < key.size(); ++depth) target = &memberAt(*(parent = target), key, depth);
    *target = edit.value;
    if (parent == nullptr) return;

    // Some keys replace what stands beside them.
    const std::string& name = key.names.back();
    const KeyPath owner = key.first(key.size() - 1);
    const bool isOfMaterial = (key.size() == 3 && key[0] == "materials") || (key.size() == 5 && key[2] == "overrides");
    if (name == "preset" && isOfMaterial) *parent = {{"preset", edit.value}};
    if (name == "type" && isOfMaterial) retype<Material>(*parent, owner);
    if (name == "type" && key.size() == 3 && key[0] == "lights") retype<Light>(*parent, owner);
    if (key[0] != "sky" && key[0] != "camera" && key[0] != "views" && key[0] != "lights") return;
    for (const auto& [given, replaced] : otherWays) {
        if (name == given && parent->is_object() && !edit.value.is_null()) parent->erase(replaced);
    }
    if (key.size() == 3 && key[0] == "sky" && key[1] == "sun") {
        for (const char* replaced : {"color", "file"}) keys.erase(replaced);
    }
}

bool namesFile(const KeyPath& key) {
    if (key.size() == 0) return false;
    const size_t mapsAt = key[0] == "materials" ? 2 : 4;
    if (key[0] == "lights" && key.size() == 3) return key[2] == "profile" || key[2] == "map";
    return (key.size() == mapsAt + 2 && key[mapsAt] == "maps") || key.names.back() == "file";
}

}  // namespace lucida
