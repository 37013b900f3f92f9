#pragma once

#include "scene/fields.h"

namespace lucida {

// Draws the slider, the boxes or the swatch that suit a field's type, and keeps its value in range.
// Enumerations are left to Widgets::choice.
void editValue(const Field& field);

template <class T>
concept Choice = std::is_enum_v<T> || std::is_enum_v<typename T::value_type>;

}  // namespace lucida
