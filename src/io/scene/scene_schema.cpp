#include "io/scene/scene_schema.h"

#include "io/scene/field_tree.h"
#include "io/scene/scene_reader.h"
#include "scene/maps.h"

namespace lucida {
namespace {

Tree threeOf(const Tree& item) {
    return {{"type", "array"}, {"items", item}, {"minItems", 3}, {"maxItems", 3}};
}

template <class T>
Tree schemaOf(Range range) {
    if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::string>) {
        return {{"type", std::is_same_v<T, bool> ? "boolean" : "string"}};
    } else if constexpr (std::is_arithmetic_v<T>) {
        return {{"type", std::is_integral_v<T> ? "integer" : "number"}, {"minimum", range.min}, {"maximum", range.max}};
    } else if constexpr (std::is_enum_v<T>) {
        return {{"enum", namesOf<T>}};
    } else if constexpr (std::is_same_v<T, vec3> || std::is_same_v<T, Point>) {
        return threeOf(schemaOf<float>(range));
    } else if constexpr (std::is_same_v<T, Pair>) {
        const Tree two{{"type", "array"}, {"items", schemaOf<float>(range)}, {"minItems", 2}, {"maxItems", 2}};
        return {{"anyOf", Tree::array({schemaOf<float>(range), two})}};
    } else if constexpr (std::derived_from<T, vec3>) {
        return {{"anyOf", Tree::array({schemaOf<float>(range), schemaOf<vec3>(range)})}};
    } else if constexpr (requires(T optional) { optional.has_value(); }) {
        return {{"anyOf", Tree::array({schemaOf<typename T::value_type>(range), {{"type", "null"}}})}};
    } else if constexpr (std::is_same_v<T, NameList>) {
        return {{"type", "array"}, {"items", schemaOf<std::string>(range)}};
    } else if constexpr (std::is_same_v<T, Mix>) {
        return {{"type", "object"}, {"additionalProperties", schemaOf<Color>(range)}};
    } else {
        constexpr size_t count = std::tuple_size_v<T>;
        return {{"type", "array"},
                {"items", schemaOf<typename T::value_type>(range)},
                {"minItems", count},
                {"maxItems", count}};
    }
}

template <class T>
Tree objectSchema(T defaults) {
    Tree schema{{"type", "object"}, {"properties", Tree::object()}, {"additionalProperties", false}};
    for (const Field& field : fieldsOf(defaults)) {
        Tree member = std::visit([&]<class V>(V*) { return schemaOf<V>(field.range); }, field.value);
        member["description"] = field.help;
        // What stands in for these depends on the rest of the scene.
        const bool isDerived = std::is_same_v<T, Camera> ? field.key == "position" || field.key == "target"
                                                         : std::is_same_v<T, Sky> && field.key == "color";
        if (field.required) schema["required"].push_back(field.key);
        if (!field.required && !isDerived && !valueOf(field).is_null() && valueOf(field) != Tree("") &&
            !valueOf(field).empty())
            member["default"] = valueOf(field);
        schema["properties"][std::string(field.key)] = member;
    }
    const auto addOtherWay = [&](const Field& field) {
        (schema["properties"][std::string(field.key)] = schemaOf<float>(field.range))["description"] = field.help;
    };
    float unused = 0;
    if constexpr (std::is_same_v<T, Camera>) addOtherWay(focalLengthField(unused));
    if constexpr (std::is_same_v<T, Light>) {
        if (defaults.type != LightType::Sun) addOtherWay(lumensField(unused));
    }
    if constexpr (std::is_same_v<T, Sky>) schema["properties"]["sun"] = {{"$ref", "#/definitions/sun"}};
    return schema;
}

// One schema for each value of an enumeration, told apart by `key`. Leaving the key out may mean the first.
template <class Enum, class Make>
Tree kindsOf(const std::string& key, bool hasDefault, Make make) {
    Tree kinds = Tree::array();
    for (size_t i = 0; i < namesOf<Enum>.size(); ++i) {
        Tree kind = objectSchema(make(static_cast<Enum>(i)));
        kind["title"] = namesOf<Enum>[i];
        kind["properties"][key] = {{"const", namesOf<Enum>[i]}};
        if (i > 0 || !hasDefault) kind["required"].push_back(key);
        kinds.push_back(kind);
    }
    return kinds;
}

Tree reference(const std::string& name) {
    return {{"$ref", "#/definitions/" + name}};
}

Tree materialKinds() {
    Tree kinds = kindsOf<MaterialType>("type", true, defaultMaterial);
    const Tree map{{"anyOf", Tree::array({{{"type", Tree::array({"string", "null"})}}, reference("map")})}};
    for (size_t i = 0; i < kinds.size(); ++i) {
        Tree slots = Tree::object();
        for (const auto& [key, slot] : mapSlots(static_cast<MaterialType>(i))) slots[std::string(key)] = map;
        kinds[i]["properties"]["maps"] = {{"type", "object"}, {"properties", slots}, {"additionalProperties", false}};
    }
    const Tree preset{{"type", "string"}, {"description", "A material of the library, which the other keys change."}};
    kinds.push_back({{"title", "preset"},
                     {"type", "object"},
                     {"properties", {{"preset", preset}}},
                     {"required", Tree::array({"preset"})}});
    return kinds;
}

Tree definitions() {
    Tree objects = kindsOf<Shape>("shape", false, [](Shape shape) { return Object{.shape = shape}; });
    Tree model = objectSchema(Object{.shape = Shape::Model});
    model["title"] = "model";
    model["properties"]["overrides"] = {{"type", "object"},
                                        {"additionalProperties", {{"type", "object"}}},
                                        {"description", "For materials of the model, by name, the keys that change."}};
    model["properties"]["parts"] = {{"type", "object"},
                                    {"additionalProperties", reference("part")},
                                    {"description", "For parts of the model, by name or path, what changes."}};
    objects.push_back(model);
    for (Tree& kind : objects) {
        kind["properties"]["labels"] = {
            {"type", "array"}, {"items", reference("label")}, {"description", "Later ones lie on top."}};
        kind["properties"]["catcher"] = reference("catcher");
    }
    return {
        {"camera", objectSchema(Camera())},
        {"film", objectSchema(Film())},
        {"render", objectSchema(RenderSettings())},
        {"still", objectSchema(StillSettings())},
        {"sky", objectSchema(Sky())},
        {"sun", objectSchema(Sun())},
        {"material", {{"anyOf", materialKinds()}}},
        {"map", objectSchema(ImageMap())},
        {"label", objectSchema(Label())},
        {"part", objectSchema(PartChange())},
        {"catcher", objectSchema(Catcher())},
        {"object", {{"anyOf", objects}}},
        {"light", {{"anyOf", kindsOf<LightType>("type", true, [](LightType type) { return Light{.type = type}; })}}},
    };
}

std::string describe(const Tree& member) {
    std::string text = member["description"];
    if (member.contains("enum")) text += fmt::format(" One of {}.", member["enum"].dump());
    return member.contains("default") ? fmt::format("{} Default: {}.", text, member["default"].dump()) : text;
}

// What all kinds share is listed once.
void addGroups(std::vector<KeyGroup>& groups, const std::string& name, const Tree& kinds) {
    KeyGroup common{kinds.size() > 1 ? "every " + name : name};
    for (const Tree& kind : kinds) {
        KeyGroup own{fmt::format("{}: {}", name, kind.value("title", ""))};
        for (const auto& member : kind["properties"].items()) {
            if (!member.value().contains("description")) continue;
            const bool isCommon = std::ranges::all_of(kinds, [&](const Tree& other) {
                return other["properties"].value(member.key(), Tree()) == member.value() ||
                       (&other != &kind && other.value("title", "") == "preset");
            });
            if (!isCommon || &kind == &kinds[0])
                (isCommon ? common : own).keys.emplace_back(member.key(), describe(member.value()));
        }
        if (!own.keys.empty()) groups.push_back(own);
    }
    groups.push_back(common);
}

}  // namespace

std::string sceneSchema() {
    Tree members{{"$schema", {{"type", "string"}}}, {"version", {{"const", sceneVersion}}}};
    for (const char* name : {"camera", "film", "render", "still", "sky"}) members[name] = reference(name);
    members["materials"] = {{"type", "object"}, {"additionalProperties", reference("material")}};
    members["objects"] = {{"type", "array"}, {"items", reference("object")}};
    members["lights"] = {{"type", "array"}, {"items", reference("light")}};
    members["views"] = {{"type", "object"}, {"additionalProperties", reference("camera")}};
    members["looks"] = {{"type", "object"}, {"additionalProperties", {{"type", "object"}}}};
    const Tree schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                      {"title", "Lucida scene"},
                      {"type", "object"},
                      {"required", Tree::array({"version"})},
                      {"additionalProperties", false},
                      {"properties", members},
                      {"definitions", definitions()}};
    return schema.dump(1) + "\n";
}

std::vector<KeyGroup> sceneKeys() {
    std::vector<KeyGroup> groups;
    const Tree all = definitions();
    for (const auto& entry : all.items())
        addGroups(groups, entry.key(), entry.value().value("anyOf", Tree::array({entry.value()})));
    return groups;
}

}  // namespace lucida
