#pragma once

#include <map>
#include <memory>

#include "core/error.h"
#include "core/files.h"
#include "core/texture_image.h"

namespace lucida {

// PNG, JPEG, WebP, TGA, BMP and the other formats of stb_image, whatever the file is called.
ByteImage decodeByteImage(std::string_view bytes);

// Those, taken as sRGB, and Radiance HDR and OpenEXR.
Image decodeImage(std::string_view bytes);

// Any of them, as deep as the file has it.
TextureImage decodeTexture(std::string_view bytes);

// Throws past the limits on an image's size.
void checkImageSize(std::int64_t width, std::int64_t height);

// The images that one model refers to by name, each loaded once.
class TextureFiles {
public:
    using Shared = std::shared_ptr<const TextureImage>;
    using Filter = TextureImage (*)(const TextureImage&);

    TextureFiles(Path folder, Warnings& warnings) : folder_(std::move(folder)), warnings_(warnings) {}

    // Returns null, with a warning, for one that is missing or unreadable.
    Shared load(std::string_view reference);
    Shared derived(const Shared& source, Filter filter);

private:
    Path folder_;
    Warnings& warnings_;
    std::map<Path, Shared> loaded_;
    std::map<Filter, std::map<Shared, Shared>> derived_;
};

}  // namespace lucida
