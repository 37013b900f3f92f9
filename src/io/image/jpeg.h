#pragma once

#include "io/image/image_writer.h"

namespace lucida {

std::unique_ptr<ImageWriter> jpegWriter(std::ostream& file, ivec2 size);

}  // namespace lucida
