#pragma once

#include <optional>
#include <string_view>

#include "core/vectors.h"

namespace lucida {

// The words of a piece of text, taken from the left.
class Words {
public:
    explicit Words(std::string_view text) : text_(text) {}

    std::string_view next();  // empty at the end
    std::string_view peek() const { return Words(*this).next(); }
    std::string_view rest() const;  // without blanks at its ends
    size_t bytesLeft() const { return text_.size(); }

    // Takes the next word only if it is a number.
    std::optional<double> tryNumber();
    double number();
    glm::dvec3 point();
    vec3 vector();

private:
    std::string_view text_;
};

// The lines of a text file, however they end.
class Lines {
public:
    explicit Lines(std::string_view text);

    std::optional<std::string_view> next();
    size_t number() const { return number_; }  // of the last one taken, from 1
    std::string_view rest() const { return text_; }

private:
    std::string_view text_;
    size_t number_ = 0;
};

// Out of range, the result is infinite.
inline float toFloat(double value) {
    return std::abs(value) > std::numeric_limits<float>::max() ? (value < 0 ? -infinity : infinity)
                                                               : static_cast<float>(value);
}

}  // namespace lucida
