#include "cli/values.h"

#include <charconv>

#include "core/error.h"
#include "core/text.h"
#include "io/words.h"

namespace lucida {
namespace {

// Not within JSON's brackets or quotes, where a comma belongs to the value.
std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    int depth = 0;
    bool isQuoted = false;
    for (const char c : text) {
        isQuoted ^= c == '"';
        if (!isQuoted) depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
        if (c == separator && depth == 0 && !isQuoted) {
            parts.emplace_back();
        } else {
            parts.back() += c;
        }
    }
    for (std::string& part : parts) part = std::string(trimmed(part));
    return parts;
}

// 0 for anything else.
int countIn(std::string_view text) {
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() && value > 0 && value < 1 << 30 ? value : 0;
}

std::optional<double> numberIn(std::string_view text) {
    Words words(text);
    const std::optional<double> number = words.tryNumber();
    return number && std::isfinite(*number) && words.rest().empty() ? number : std::nullopt;
}

}  // namespace

ivec2 parseSize(const std::string& text) {
    const std::vector<std::string> sides = split(lowercase(text), 'x');
    if (sides.size() != 2 || countIn(sides[0]) == 0 || countIn(sides[1]) == 0)
        throw Error("expected WIDTHxHEIGHT, as in 1280x720, and found {}", text);
    return {countIn(sides[0]), countIn(sides[1])};
}

Sweep parseSweep(const std::string& text) {
    const size_t equals = text.rfind('=');
    if (equals != std::string::npos) {
        const std::string key = text.substr(0, equals);
        const std::vector<std::string> values = split(text.substr(equals + 1), ',');
        if (values.size() > 1) return {key, values};
        const std::vector<std::string> ends = split(values[0], ':');
        const bool isLogarithmic = ends.size() == 3 && lowercase(trimmed(ends[2])) == "log";
        if ((ends.size() == 2 || isLogarithmic) && numberIn(ends[0]) && numberIn(ends[1])) {
            Sweep sweep{key, {}, *numberIn(ends[0]), *numberIn(ends[1]), isLogarithmic};
            if (isLogarithmic && !(sweep.from * sweep.to > 0))
                throw Error("a logarithmic sweep cannot reach or cross 0");
            return sweep;
        }
    }
    throw Error("expected KEY=FROM:TO, KEY=FROM:TO:log or KEY=A,B,C, and found {}", text);
}

FrameRange parseFrameRange(const std::string& text) {
    if (const std::vector<std::string> fraction = split(text, '/'); fraction.size() == 2) {
        const FrameRange range{.first = countIn(fraction[0]), .parts = countIn(fraction[1])};
        if (range.first == 0 || range.first > range.parts)
            throw Error("expected K/N with K from 1 to N, and found {}", text);
        return range;
    }
    const std::vector<std::string> parts = split(text, ':');
    FrameRange range{.first = countIn(parts[0]), .step = parts.size() > 2 ? countIn(parts[2]) : 1};
    if (const std::string& last = parts[parts.size() > 1 ? 1 : 0]; !last.empty()) range.last = countIn(last);
    if (parts.size() > 3 || range.first == 0 || range.step == 0 || range.last.value_or(range.first) < range.first)
        throw Error("expected N, FIRST:LAST or FIRST:LAST:STEP, counting from 1, and found {}", text);
    return range;
}

}  // namespace lucida
