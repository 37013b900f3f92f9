#include "core/key_path.h"

#include <algorithm>
#include <charconv>

#include "core/text.h"

namespace lucida {
namespace {

std::string keyInMessage(KeyPath key) {
    for (std::string& name : key.names) name = excerpt(name);
    return key.size() > 0 ? key.text() + ": " : "";
}

}  // namespace

KeyPath KeyPath::parse(std::string_view text) {
    if (text.empty()) return {};
    KeyPath key{{""}};
    bool isQuoted = false;
    for (size_t i = 0; i < text.size(); ++i) {
        if (isQuoted && text.substr(i).starts_with(R"("")")) {
            key.names.back() += text[i++];
        } else if (text[i] == '"') {
            isQuoted = !isQuoted;
        } else if (isQuoted || text[i] != '.') {
            key.names.back() += text[i];
        } else {
            key.names.emplace_back();
        }
    }
    return key;
}

std::optional<size_t> KeyPath::lengthInAssignment(std::string_view text) {
    bool isQuoted = false;
    for (size_t i = 0; i < text.size(); ++i) {
        isQuoted ^= text[i] == '"';
        if (!isQuoted && text[i] == '=') return i;
    }
    return std::nullopt;
}

std::string KeyPath::quoted(std::string_view name) {
    if (std::ranges::none_of(name, [](char c) { return c == '.' || c == '=' || c == '"'; })) return std::string(name);
    std::string text = "\"";
    for (const char c : name) text.append(c == '"' ? 2 : 1, c);
    return text + '"';
}

std::string KeyPath::text() const {
    std::string joined;
    for (size_t i = 0; i < size(); ++i) joined.append(i > 0 ? "." : "").append(quoted(names[i]));
    return joined;
}

std::optional<size_t> KeyPath::indexAt(size_t depth) const {
    if (depth >= size()) return std::nullopt;
    const char* last = names[depth].data() + names[depth].size();
    size_t index = 0;
    const auto [end, error] = std::from_chars(names[depth].data(), last, index);
    return error == std::errc() && end == last ? std::optional(index) : std::nullopt;
}

KeyPath KeyPath::first(size_t count) const {
    return {{names.begin(), names.begin() + static_cast<std::ptrdiff_t>(std::min(count, size()))}};
}

KeyPath KeyPath::operator/(std::string_view name) const {
    KeyPath longer = *this;
    longer.names.emplace_back(name);
    return longer;
}

KeyError::KeyError(KeyPath path, Kind kind, std::string_view problem)
    : Error("{}{}", kind == Kind::Unreadable ? "" : keyInMessage(path), problem), key_(std::move(path)), kind_(kind) {}

}  // namespace lucida
