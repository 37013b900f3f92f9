#pragma once

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "io/words.h"
#include "scene/fields.h"

// Parameters as JSON, in the order and the spelling of a saved scene.
namespace lucida {

using Tree = nlohmann::ordered_json;

template <class T>
Tree treeOf(const T& value) {
    if constexpr (std::is_same_v<T, float>) {
        return Words(fmt::format("{}", value)).number();  // 0.1, not 0.10000000149
    } else if constexpr (std::is_same_v<T, Point>) {
        const auto along = [](double x) {
            return std::abs(x) < Point::nearby ? treeOf(static_cast<float>(x)) : Tree(x);
        };
        return Tree{along(value.x), along(value.y), along(value.z)};
    } else if constexpr (std::is_same_v<T, Pair>) {
        return Tree{treeOf(value.x), treeOf(value.y)};
    } else if constexpr (std::is_enum_v<T>) {
        return namesOf<T>[static_cast<size_t>(value)];
    } else if constexpr (std::derived_from<T, vec3>) {
        const bool isOneNumber = !std::is_same_v<T, vec3> && value.x == value.y && value.y == value.z;
        return isOneNumber ? treeOf(value.x) : Tree{treeOf(value.x), treeOf(value.y), treeOf(value.z)};
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        Tree items = Tree::array();
        for (const auto& item : value) items.push_back(treeOf(item));
        return items;
    } else if constexpr (std::is_same_v<T, Mix>) {
        Tree factors = Tree::object();
        for (const auto& [group, factor] : value) factors[group] = treeOf(factor);
        return factors;
    } else if constexpr (requires { value.has_value(); }) {
        return value ? treeOf(*value) : Tree();
    } else {
        return value;
    }
}

inline Tree valueOf(const Field& field) {
    return std::visit([](const auto* member) { return treeOf(*member); }, field.value);
}

// The same, but a grey or an even scale is three numbers, and not one.
inline Tree componentsOf(const Field& field) {
    const Tree value = valueOf(field);
    const bool isTriple = std::holds_alternative<Color*>(field.value) || std::holds_alternative<Scale*>(field.value);
    return isTriple && value.is_number() ? Tree::array({value, value, value}) : value;
}

}  // namespace lucida
