#pragma once

#include "io/image/image_writer.h"

namespace lucida {

std::unique_ptr<ImageWriter> pngWriter(std::ostream& file, const ImageHeader& header);

// The texts that come before the pixels.
Metadata readPngMetadata(const Path& path);

}  // namespace lucida
