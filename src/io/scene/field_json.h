#pragma once

#include <span>

#include "io/json.h"
#include "scene/fields.h"

namespace lucida {

// Throws for a member of `node` that is not among `known`, naming the nearest that is.
void checkKeys(const JsonNode& node, std::span<const std::string_view> known);

// Checks the type and the range of a value, and stores it where the field points.
void readField(const JsonNode& node, const Field& field);

// Sets the fields that `node` has a key for. `otherKeys` are those that the caller reads.
void readFields(const JsonNode& node, const Fields& fields, std::vector<std::string_view> otherKeys = {});

// As for a model, whose numbers are brought into range and not refused.
void readClamped(const JsonNode& node, const Fields& fields);

size_t readChoice(const JsonNode& node, std::span<const std::string_view> names);

template <class Enum>
Enum readEnum(const JsonNode& node) {
    return static_cast<Enum>(readChoice(node, namesOf<Enum>));
}

}  // namespace lucida
