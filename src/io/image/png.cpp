#include "io/image/png.h"

#include <png.h>

#include <fstream>

#include "core/error.h"

namespace lucida {
namespace {

[[noreturn]] void fail(png_struct* /*png*/, const char* message) {
    throw Error("PNG: {}", message);
}
void ignore(png_struct* /*png*/, const char* /*message*/) {}

class PngWriter : public ImageWriter {
public:
    PngWriter(std::ostream& file, ImageHeader header) : header_(std::move(header)) {
        const auto put = [](png_struct* png, png_byte* bytes, size_t count) {
            static_cast<std::ostream*>(png_get_io_ptr(png))
                ->write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(count));
        };
        png_set_write_fn(png_, &file, put, [](png_struct* /*png*/) {});
    }
    ~PngWriter() override { png_destroy_write_struct(&png_, &info_); }

    void write(const Band& band) override {
        if (rows_ == 0) writeHeader();
        for (int y = 0; y < band.screen.height; ++y, ++rows_) png_write_row(png_, &band.screen.at(0, y).r);
        if (rows_ == header_.size.y) png_write_end(png_, nullptr);
    }

private:
    void writeHeader() {
        png_set_IHDR(png_, info_, header_.size.x, header_.size.y, 8,
                     header_.hasAlpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_set_sRGB(png_, info_, PNG_sRGB_INTENT_PERCEPTUAL);
        png_set_compression_level(png_, 3);  // grain does not repay more
        for (auto& [name, text] : header_.metadata) {
            const png_text entry{
                .compression = PNG_ITXT_COMPRESSION_zTXt, .key = const_cast<char*>(name.c_str()), .text = text.data()};
            png_set_text(png_, info_, &entry, 1);
        }
        png_write_info(png_, info_);
        if (!header_.hasAlpha) png_set_filler(png_, 0, PNG_FILLER_AFTER);
    }

    ImageHeader header_;
    png_struct* png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore);
    png_info* info_ = png_create_info_struct(png_);
    int rows_ = 0;
};

}  // namespace

std::unique_ptr<ImageWriter> pngWriter(std::ostream& file, const ImageHeader& header) {
    return std::make_unique<PngWriter>(file, header);
}

Metadata readPngMetadata(const Path& path) {
    struct Reader {
        png_struct* png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore);
        png_info* info = png_create_info_struct(png);
        ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
    } reader;
    std::ifstream file(path, std::ios::binary);
    png_set_read_fn(reader.png, &file, [](png_struct* png, png_byte* bytes, size_t count) {
        auto& stream = *static_cast<std::ifstream*>(png_get_io_ptr(png));
        if (!stream.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count))) fail(png, "cut short");
    });
    png_set_chunk_malloc_max(reader.png, limits::sceneFileBytes);
    png_set_chunk_cache_max(reader.png, 32);
    png_read_info(reader.png, reader.info);
    png_text* entries = nullptr;
    const int count = png_get_text(reader.png, reader.info, &entries, nullptr);
    Metadata metadata;
    for (int i = 0; i < count; ++i) metadata[entries[i].key] = entries[i].text;
    return metadata;
}

}  // namespace lucida
