#include "core/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "core/error.h"

namespace lucida {
namespace {

constexpr size_t excerptLength = 60;

size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.size(); ++j) {
            const size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter == b[j] ? 0 : 1)});
            diagonal = std::exchange(row[j + 1], best);
        }
    }
    return row.back();
}

}  // namespace

std::string lowercase(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return result;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view unquoted(std::string_view text) {
    return text.size() >= 2 && text.starts_with('"') && text.ends_with('"') ? text.substr(1, text.size() - 2) : text;
}

std::string clockTime(double seconds) {
    const auto whole = std::llround(std::min(seconds, 1e9));
    return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                        : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

void takeWholeLines(std::string& text, const std::function<void(std::string_view)>& take) {
    for (size_t end = 0; (end = text.find('\n')) != std::string::npos; text.erase(0, end + 1)) {
        if (const std::string_view line = trimmed({text.data(), end}); !line.empty()) take(line);
    }
}

std::string excerpt(std::string_view text) {
    std::string result(text.substr(0, excerptLength));
    std::ranges::replace_if(
        result, [](unsigned char c) { return c < ' '; }, '?');
    return text.size() > excerptLength ? result + "..." : result;
}

std::string alternatives(std::string_view word, std::span<const std::string_view> known) {
    if (known.empty()) return "there are none";
    const std::string typed = lowercase(excerpt(word));
    const std::string_view nearest = *std::ranges::min_element(
        known, {}, [&](std::string_view candidate) { return editDistance(typed, lowercase(excerpt(candidate))); });
    const auto listed = known.first(std::min<size_t>(known.size(), 40));
    return fmt::format("did you mean \"{}\"? Allowed: {}{}", nearest, fmt::join(listed, ", "),
                       listed.size() < known.size() ? ", ..." : "");
}

std::optional<size_t> choiceInEnvironment(const char* variable, const std::vector<std::string_view>& known) {
    const char* value = std::getenv(variable);
    const std::string word = lowercase(trimmed(value != nullptr ? value : ""));
    if (word.empty()) return std::nullopt;
    const auto found = std::ranges::find(known, word);
    if (found == known.end()) throw Error("{} is \"{}\"; {}", variable, excerpt(value), alternatives(word, known));
    return found - known.begin();
}

}  // namespace lucida
