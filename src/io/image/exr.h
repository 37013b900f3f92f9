#pragma once

#include <string>

#include "core/image.h"

namespace lucida {

inline bool isExr(std::string_view bytes) {
    return bytes.starts_with("\x76\x2f\x31\x01");
}

// The data window of its RGB or luminance channels; failing those, of its first layer with RGB.
Image decodeExr(std::string_view bytes);
// Its channel A over the same window, which is 1 if it has none.
Raster<float> decodeExrAlpha(std::string_view bytes);
ivec2 sizeOfExr(std::string_view bytes);

}  // namespace lucida
