#pragma once

#include "core/error.h"
#include "core/files.h"
#include "core/image.h"

namespace lucida {

struct NamedBytes {
    std::string name;
    std::string_view bytes;
};

// An equirectangular image, a cube-map cross or a folder of six faces, as an equirectangular image that is
// finite and nowhere negative.
Image readSky(const Path& path, Warnings& warnings);

// The same from one file in memory, or from the files of a folder.
Image decodeSky(const std::vector<NamedBytes>& files, Warnings& warnings);

}  // namespace lucida
