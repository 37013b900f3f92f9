#pragma once

#include <iosfwd>
#include <memory>

#include "core/files.h"
#include "core/image.h"

namespace lucida {

enum class ImageFormat { Png, Jpeg, Exr, Hdr, Pfm };

// By the name's extension.
std::optional<ImageFormat> imageFormatOf(const Path& path);

inline bool holdsRadiance(ImageFormat format) {
    return format != ImageFormat::Png && format != ImageFormat::Jpeg;
}

// Texts by name, which PNG and EXR carry.
using Metadata = std::map<std::string, std::string>;

struct ImageHeader {
    ivec2 size{0};
    bool hasAlpha = false;  // of a PNG; an EXR has the channels that it is given
    Metadata metadata;
};

// Some whole rows of a picture. PNG and JPEG take `screen`; HDR and PFM the channels R, G and B; EXR all channels.
struct Band {
    ByteImage screen;
    Channels channels;
};

// Writes a picture band by band, from the top, so that it need never be in memory whole.
class ImageWriter {
public:
    ImageWriter() = default;
    ImageWriter(const ImageWriter&) = delete;
    ImageWriter& operator=(const ImageWriter&) = delete;
    virtual ~ImageWriter() = default;

    // The file is complete once the last band is in and the writer is gone.
    virtual void write(const Band& band) = 0;
};

// The stream must outlive the writer.
std::unique_ptr<ImageWriter> imageWriter(ImageFormat format, std::ostream& file, const ImageHeader& header);

// A whole picture at once.
std::string encodeImage(const ByteImage& image, ImageFormat format);  // PNG or JPEG
std::string encodeImage(const Image& image, ImageFormat format);      // EXR, HDR or PFM

}  // namespace lucida
