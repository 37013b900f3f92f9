#pragma once

#include <optional>

#include "core/error.h"

namespace lucida {

// The way to a value in a scene or a JSON document, such as objects.2.radius. In its text, a name that holds a dot, an
// equals sign or a quote stands in quotes, and its own quotes are doubled.
struct KeyPath {
    std::vector<std::string> names;

    static KeyPath parse(std::string_view text);
    // The length of the key in a text of the form KEY=VALUE; nothing if there is no equals sign outside quotes.
    static std::optional<size_t> lengthInAssignment(std::string_view text);
    static std::string quoted(std::string_view name);
    std::string text() const;

    size_t size() const { return names.size(); }
    const std::string& operator[](size_t depth) const { return names[depth]; }
    // The name at this depth as an index into a list, if it is a whole number.
    std::optional<size_t> indexAt(size_t depth) const;
    KeyPath first(size_t count) const;
    KeyPath operator/(std::string_view name) const;
    KeyPath operator/(size_t index) const { return *this / std::to_string(index); }
    bool startsWith(const KeyPath& other) const { return first(other.size()) == other; }

    bool operator==(const KeyPath&) const = default;
    bool operator<(const KeyPath& other) const { return names < other.names; }
};

// A mistake that belongs to one key. Its message begins with the key, except where it names an unreadable file.
class KeyError : public Error {
public:
    enum class Kind {
        UnknownKey,
        Missing,     // a required key
        BadValue,    // of the wrong type, or out of range
        Conflict,    // with another key, so that changing either may mend it
        Unreadable,  // the file that the key names
    };

    KeyError(KeyPath path, Kind kind, std::string_view problem);

    const KeyPath& key() const { return key_; }
    Kind kind() const { return kind_; }

private:
    KeyPath key_;
    Kind kind_;
};

}  // namespace lucida
