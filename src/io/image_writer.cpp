#include "io/image_writer.h"

#include <stb_image_write.h>

#include <bit>

#include "core/error.h"
#include "io/exr.h"

namespace lucida {
namespace {

void append(void* file, void* data, int size) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(data), size);
}

std::string encodePfm(const Image& image) {
    std::string file = fmt::format("PF\n{} {}\n{}\n", image.width, image.height,
                                   std::endian::native == std::endian::little ? "-1.0" : "1.0");
    for (int y = image.height - 1; y >= 0; --y)
        file.append(reinterpret_cast<const char*>(&image.at(0, y)), image.width * sizeof(vec3));
    return file;
}

}  // namespace

std::optional<ImageFormat> imageFormatOf(const Path& path) {
    const std::string extension = extensionOf(path);
    if (extension == ".png") return ImageFormat::Png;
    if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::Jpeg;
    if (extension == ".exr") return ImageFormat::Exr;
    if (extension == ".hdr") return ImageFormat::Hdr;
    if (extension == ".pfm") return ImageFormat::Pfm;
    return std::nullopt;
}

std::string encodeImage(const ByteImage& image, ImageFormat format) {
    constexpr int jpegQuality = 95;
    const std::vector<glm::u8vec3> rgb(image.pixels.begin(), image.pixels.end());
    std::string file;
    const int done = format == ImageFormat::Png
                         ? stbi_write_png_to_func(append, &file, image.width, image.height, 3, rgb.data(), 0)
                         : stbi_write_jpg_to_func(append, &file, image.width, image.height, 3, rgb.data(), jpegQuality);
    if (done == 0) throw Error("there is not enough memory to encode the picture");
    return file;
}

std::string encodeImage(const Image& image, ImageFormat format) {
    if (format == ImageFormat::Exr) return encodeExr(image);
    if (format == ImageFormat::Pfm) return encodePfm(image);
    // The library cuts the mantissas off; half a step beforehand makes that a rounding.
    std::vector<vec3> rounded = image.pixels;
    for (vec3& pixel : rounded) {
        pixel = glm::max(pixel, 0.0F);
        if (maxComponent(pixel) > 0) pixel += std::ldexp(1.0F, std::ilogb(maxComponent(pixel)) - 8);
    }
    std::string file;
    stbi_write_hdr_to_func(append, &file, image.width, image.height, 3, &rounded[0].x);
    return file;
}

}  // namespace lucida
