#include "io/image/image_writer.h"

#include <stb_image_write.h>

#include <bit>
#include <sstream>

#include "core/error.h"
#include "io/image/exr_channels.h"
#include "io/image/jpeg.h"
#include "io/image/png.h"

namespace lucida {
namespace {

std::vector<vec3> rowOf(const Channels& channels, int y) {
    std::vector<vec3> row(channels.at("R").width);
    for (int c = 0; c < 3; ++c) {
        const float* values = &channels.at({"RGB"[c]}).at(0, y);
        for (size_t x = 0; x < row.size(); ++x) row[x][c] = values[x];
    }
    return row;
}

// Its rows run from the bottom.
class PfmWriter : public ImageWriter {
public:
    PfmWriter(std::ostream& file, ivec2 size) : file_(file), rowsLeft_(size.y) {
        file_ << fmt::format("PF\n{} {}\n{}\n", size.x, size.y,
                             std::endian::native == std::endian::little ? "-1.0" : "1.0");
        start_ = file_.tellp();
    }

    void write(const Band& band) override {
        const Raster<float>& red = band.channels.at("R");
        const auto rowBytes = static_cast<std::streamsize>(red.width * sizeof(vec3));
        rowsLeft_ -= red.height;
        file_.seekp(start_ + rowsLeft_ * rowBytes);
        for (int y = red.height - 1; y >= 0; --y)
            file_.write(reinterpret_cast<const char*>(rowOf(band.channels, y).data()), rowBytes);
    }

private:
    std::ostream& file_;
    std::streamoff start_ = 0;
    int rowsLeft_;
};

class HdrWriter : public ImageWriter {
public:
    HdrWriter(std::ostream& file, ivec2 size) : file_(file) {
        file_ << fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", size.y, size.x);
    }

    void write(const Band& band) override {
        for (int y = 0; y < band.channels.at("R").height; ++y) {
            std::vector<vec3> row = rowOf(band.channels, y);
            // The library cuts the mantissas off; half a step beforehand makes that a rounding.
            for (vec3& pixel : row) {
                pixel = glm::max(pixel, 0.0F);
                if (maxComponent(pixel) > 0) pixel += std::ldexp(1.0F, std::ilogb(maxComponent(pixel)) - 8);
            }
            // It also writes only whole files, so each row is one, without its header.
            std::string encoded;
            const auto append = [](void* text, void* bytes, int count) {
                static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
            };
            stbi_write_hdr_to_func(append, &encoded, static_cast<int>(row.size()), 1, 3, &row[0].x);
            file_ << std::string_view(encoded).substr(encoded.find('\n', encoded.find("-Y ")) + 1);
        }
    }

private:
    std::ostream& file_;
};

std::string encode(const Band& band, ivec2 size, ImageFormat format) {
    std::ostringstream file;
    imageWriter(format, file, {size})->write(band);
    return std::move(file).str();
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

std::unique_ptr<ImageWriter> imageWriter(ImageFormat format, std::ostream& file, const ImageHeader& header) {
    switch (format) {
        case ImageFormat::Png: return pngWriter(file, header);
        case ImageFormat::Jpeg: return jpegWriter(file, header.size);
        case ImageFormat::Exr: return exrWriter(file, header);
        case ImageFormat::Hdr: return std::make_unique<HdrWriter>(file, header.size);
        case ImageFormat::Pfm: break;
    }
    return std::make_unique<PfmWriter>(file, header.size);
}

std::string encodeImage(const ByteImage& image, ImageFormat format) {
    return encode({.screen = image}, image.size(), format);
}

std::string encodeImage(const Image& image, ImageFormat format) {
    Band band;
    for (int c = 0; c < 3; ++c) band.channels[{"RGB"[c]}] = channelOf(image, c);
    return encode(band, image.size(), format);
}

}  // namespace lucida
