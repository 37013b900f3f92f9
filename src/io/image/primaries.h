#pragma once

#include <array>

#include "core/image.h"

namespace lucida {

// CIE x and y of red, green, blue and white.
using Primaries = std::array<glm::dvec2, 4>;

// With the white carried over by Bradford's transform. Primaries that span no colours are taken for Rec. 709.
void convertToRec709(Image& image, const Primaries& primaries);

}  // namespace lucida
