#pragma once

#include "io/image/image_writer.h"

// EXR files as named channels of 32-bit floats, losslessly, with their texts.
namespace lucida {

std::unique_ptr<ImageWriter> exrWriter(std::ostream& file, const ImageHeader& header);

ImageHeader readExrHeader(const Path& path);
Channels readExrRows(const Path& path, int first, int count);

}  // namespace lucida
