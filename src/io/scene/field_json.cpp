#include "io/scene/field_json.h"

#include "core/text.h"

namespace lucida {
namespace {

double numberIn(const JsonNode& node, Range range) {
    Json holder;
    return node.unquoted(holder).number(range.min, range.max);
}

void read(const JsonNode& node, Range /*range*/, bool& value) {
    Json holder;
    value = node.unquoted(holder).boolean();
}
void read(const JsonNode& node, Range /*range*/, std::string& value) {
    value = node.string();
}
void read(const JsonNode& node, Range range, float& value) {
    // The ends of a range are written as floats, which may lie a hair outside it.
    Json holder;
    const Json& json = node.unquoted(holder).json();
    const bool isFloat = json.is_number() && std::abs(json.get<double>()) <= std::numeric_limits<float>::max();
    const bool fits = isFloat && range.holds(json.get<float>());
    value = fits ? json.get<float>() : static_cast<float>(numberIn(node, range));
}

template <std::integral Integer>
void read(const JsonNode& node, Range range, Integer& value) {
    Json holder;
    value = static_cast<Integer>(
        node.unquoted(holder).integer(static_cast<std::uint64_t>(range.min), static_cast<std::uint64_t>(range.max)));
}

template <class Enum>
requires std::is_enum_v<Enum>
void read(const JsonNode& node, Range /*range*/, Enum& value) {
    value = readEnum<Enum>(node);
}

bool isTriple(const JsonNode& node) {
    return node.json().is_array() && node.size() == 3;
}

template <std::derived_from<vec3> Vector>
void read(const JsonNode& node, Range range, Vector& value) {
    constexpr bool oneWillDo = !std::is_same_v<Vector, vec3>;
    Json holder;
    const bool isOne = oneWillDo && node.unquoted(holder).json().is_number();
    if (!isOne && !isTriple(node))
        node.expected(oneWillDo ? "one number or a list of three" : "a list of three numbers");
    for (int i = 0; i < 3; ++i) read(isOne ? node : node.item(i), range, value[i]);
}

void read(const JsonNode& node, Range range, Pair& value) {
    Json holder;
    const bool isOne = node.unquoted(holder).json().is_number();
    if (!isOne && !(node.json().is_array() && node.size() == 2)) node.expected("one number or a list of two");
    for (int i = 0; i < 2; ++i) read(isOne ? node : node.item(i), range, value[i]);
}

void read(const JsonNode& node, Range range, Point& value) {
    if (!isTriple(node)) node.expected("a list of three numbers");
    const auto along = [&](int axis) { return numberIn(node.item(axis), range); };
    value = Point{along(0), along(1), along(2)};
}

template <class Vector>
void read(const JsonNode& node, Range range, std::array<Vector, 3>& value) {
    if (!isTriple(node)) node.expected("a list of three, one for each corner");
    for (int i = 0; i < 3; ++i) read(node.item(i), range, value[i]);
}

template <size_t Count>
void read(const JsonNode& node, Range range, std::array<float, Count>& value) {
    // OpenCV leaves out k3 where it is 0.
    if (!node.json().is_array() || node.size() > Count || node.size() < 4)
        node.expected(fmt::format("a list of {} numbers", Count));
    value = {};
    for (size_t i = 0; i < node.size(); ++i) read(node.item(i), range, value[i]);
}

void read(const JsonNode& node, Range /*range*/, NameList& value) {
    value.clear();
    for (const JsonNode& name : node.json().is_string() ? std::vector{node} : node.items())
        value.push_back(name.string());
}

void read(const JsonNode& node, Range range, Mix& value) {
    value.clear();
    for (const std::string& group : node.keys()) read(node[group], range, value[group]);
}

template <class T>
void read(const JsonNode& node, Range range, std::optional<T>& value) {
    value.reset();
    if (!node.json().is_null()) read(node, range, value.emplace());
}

}  // namespace

void checkKeys(const JsonNode& node, std::span<const std::string_view> known) {
    for (const std::string& key : node.keys()) {
        if (std::ranges::find(known, key) == known.end())
            node[key].fail("unknown key; " + alternatives(key, known), KeyError::Kind::UnknownKey);
    }
}

void readField(const JsonNode& node, const Field& field) {
    std::visit([&](auto* value) { read(node, field.range, *value); }, field.value);
}

void readFields(const JsonNode& node, const Fields& fields, std::vector<std::string_view> otherKeys) {
    for (const Field& field : fields) otherKeys.push_back(field.key);
    checkKeys(node, otherKeys);
    for (const Field& field : fields) {
        const JsonNode member = node[field.key];
        if (member || field.required) readField(member, field);
    }
}

void readClamped(const JsonNode& node, const Fields& fields) {
    Fields wide = fields;
    for (Field& field : wide) field.range = {-std::numeric_limits<float>::max(), std::numeric_limits<float>::max()};
    std::erase_if(wide, [](const Field& field) { return std::holds_alternative<int*>(field.value); });
    readFields(node, wide);
    clampToRanges(fields);
}

size_t readChoice(const JsonNode& node, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, lowercase(trimmed(node.string())));
    if (found == names.end())
        node.fail(fmt::format("found \"{}\"; {}", excerpt(node.string()), alternatives(node.string(), names)));
    return found - names.begin();
}

}  // namespace lucida
