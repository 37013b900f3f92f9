#include "io/words.h"

#include <charconv>

#include "core/error.h"
#include "core/text.h"

namespace lucida {
namespace {

bool isBlank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

}  // namespace

std::string_view Words::next() {
    const auto* const begin = std::find_if_not(text_.data(), text_.data() + text_.size(), isBlank);
    const auto* const end = std::find_if(begin, text_.data() + text_.size(), isBlank);
    text_.remove_prefix(end - text_.data());
    return {begin, end};
}

std::string_view Words::rest() const {
    return trimmed(text_);
}

std::optional<double> Words::tryNumber() {
    Words after = *this;
    std::string_view word = after.next();
    if (word.starts_with('+')) word.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc()) return std::nullopt;
    const std::string_view tail = word.substr(end - word.data());
    if (tail.starts_with("#INF") || tail.starts_with("#IND") || tail.starts_with("#QNAN")) {
        value = std::numeric_limits<double>::quiet_NaN();  // as old Windows programs print it
    } else if (tail.starts_with('#')) {
        after.text_ = text_.substr(end - text_.data());
    } else if (!tail.empty()) {
        return std::nullopt;
    }
    *this = after;
    return value;
}

double Words::number() {
    if (const auto value = tryNumber()) return *value;
    const std::string_view word = peek();
    if (word.empty()) throw Error("a number is missing");
    const bool hasComma = word.find(',') != std::string_view::npos;
    throw Error("found \"{}\" where a number belongs{}", excerpt(word),
                hasComma ? "; numbers take a decimal point, and blanks between them" : "");
}

glm::dvec3 Words::point() {
    return glm::dvec3{number(), number(), number()};
}

vec3 Words::vector() {
    return vec3{toFloat(number()), toFloat(number()), toFloat(number())};
}

Lines::Lines(std::string_view text) : text_(text) {
    if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
}

std::optional<std::string_view> Lines::next() {
    if (text_.empty()) return std::nullopt;
    const auto length = std::ranges::find_if(text_, [](char c) { return c == '\n' || c == '\r'; }) - text_.begin();
    const std::string_view line = text_.substr(0, length);
    text_.remove_prefix(length);
    text_.remove_prefix(text_.starts_with("\r\n") ? 2 : std::min<size_t>(1, text_.size()));
    ++number_;
    return line;
}

}  // namespace lucida
