#pragma once

#include <array>

#include "generate/dice.h"
#include "scene/material.h"

namespace lucida {

// Colours that go together, chosen in Oklab (Ottosson 2020), where equal steps look equal.
struct Palette {
    std::array<Color, 5> ramp;  // from deep to pale, through neighbouring hues
    Color accent;               // from the other side of the wheel
    Color pale;                 // for a ground
    Color dark;

    static Palette random(Dice& dice);
};

}  // namespace lucida
