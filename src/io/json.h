#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <vector>

#include "core/key_path.h"

namespace lucida {

using Json = nlohmann::json;

enum class RepeatedKeys { Refuse, KeepLast };

// Accepts comments and trailing commas. An error gives the line.
Json parseJson(std::string_view original, RepeatedKeys repeated);

// A value in a document, or the lack of one, that knows its path for messages.
class JsonNode {
public:
    explicit JsonNode(const Json& root) : value_(&root) {}
    // A value that stands at `key` of some larger whole.
    JsonNode(const Json& value, const KeyPath& key) : value_(&value), path_(key.text()) {}

    explicit operator bool() const { return value_ != nullptr; }
    const Json& json() const;  // throws if it is missing
    const std::string& path() const { return path_; }
    KeyPath key() const { return KeyPath::parse(path_); }

    // A missing node has no members and no items.
    JsonNode operator[](std::string_view key) const;
    JsonNode item(size_t index) const;
    size_t size() const;
    std::vector<JsonNode> items() const;
    std::vector<std::string> keys() const;

    bool boolean() const;
    double number(double min, double max) const;
    std::uint64_t integer(std::uint64_t min = 0, std::uint64_t max = 1ULL << 40) const;
    const std::string& string() const;

    // What people put in quotes may be a number, or true or false. If it is, `holder` keeps that for the node returned.
    JsonNode unquoted(Json& holder) const;

    // The item of `list` that this index names.
    JsonNode lookUpIn(const JsonNode& list) const;

    // These take null for missing too: that is how JavaScript writes an infinity.
    bool booleanOr(bool fallback) const { return isSet() ? boolean() : fallback; }
    float numberOr(float fallback) const { return static_cast<float>(exactOr(fallback)); }
    std::uint64_t integerOr(std::uint64_t fallback) const { return isSet() ? integer() : fallback; }
    std::string stringOr(std::string_view fallback) const { return isSet() ? string() : std::string(fallback); }
    double exactOr(double fallback) const {
        return isSet() ? std::clamp(number(-1e308, 1e308), -3e38, 3e38) : fallback;
    }
    // A glm vector.
    template <class Vector>
    Vector vectorOr(Vector fallback) const {
        if (*this && size() < static_cast<size_t>(fallback.length()))
            expected(fmt::format("a list of {} numbers", fallback.length()));
        for (int i = 0; *this && i < fallback.length(); ++i)
            fallback[i] = static_cast<typename Vector::value_type>(item(i).exactOr(0));
        return fallback;
    }

    [[noreturn]] void fail(std::string_view problem, KeyError::Kind kind = KeyError::Kind::BadValue) const;
    [[noreturn]] void expected(std::string_view allowed) const;

private:
    JsonNode(const Json* value, std::string path) : value_(value), path_(std::move(path)) {}
    bool isSet() const { return value_ != nullptr && !value_->is_null(); }
    JsonNode child(const Json* value, std::string_view name) const;

    const Json* value_;
    std::string path_;
};

}  // namespace lucida
