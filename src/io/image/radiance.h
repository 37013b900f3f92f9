#pragma once

#include <string_view>

#include "core/image.h"

namespace lucida {

inline bool isRadiance(std::string_view bytes) {
    return bytes.starts_with("#?");
}

// A Radiance .hdr picture, RGBE or XYZE, with its rows and columns in either order.
Image decodeRadiance(std::string_view bytes);
ivec2 sizeOfRadiance(std::string_view bytes);

}  // namespace lucida
