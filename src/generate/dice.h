#pragma once

#include <initializer_list>
#include <random>

#include "core/vectors.h"

namespace lucida {

// The standard fixes its engines' output but not its distributions', so these are spelt out. C++ does not fix the
// order of a call's arguments either: throw at most once in an expression, or within braces.
class Dice {
public:
    explicit Dice(uint seed) : engine_(seed) {}

    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F; }
    int from(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
    bool chance(float probability) { return between(0, 1) < probability; }
    float angle() { return between(0, 2 * pi); }
    template <class T>
    T among(std::initializer_list<T> options) {
        return options.begin()[engine_() % options.size()];
    }

private:
    std::mt19937 engine_;
};

}  // namespace lucida
