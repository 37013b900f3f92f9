#pragma once

#include "core/image.h"
#include "io/files.h"

namespace lucida {

enum class ImageFormat { Png, Jpeg, Exr, Hdr, Pfm };

// By the name's extension.
std::optional<ImageFormat> imageFormatOf(const Path& path);

inline bool holdsRadiance(ImageFormat format) {
    return format != ImageFormat::Png && format != ImageFormat::Jpeg;
}

std::string encodeImage(const ByteImage& image, ImageFormat format);  // PNG or JPEG
std::string encodeImage(const Image& image, ImageFormat format);      // EXR, HDR or PFM

}  // namespace lucida
