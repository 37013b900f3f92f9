#include "io/image/jpeg.h"

#include <array>
#include <cstdio>
#include <ostream>

#include "core/error.h"

#include <jpeglib.h>  // needs <cstdio> before it

namespace lucida {
namespace {

class JpegWriter : public ImageWriter {
public:
    JpegWriter(std::ostream& file, ivec2 size) : file_(file), size_(size) {
        jpeg_.err = jpeg_std_error(&errors_);
        errors_.error_exit = [](j_common_ptr jpeg) {
            std::array<char, JMSG_LENGTH_MAX> message{};
            jpeg->err->format_message(jpeg, message.data());
            throw Error("JPEG: {}", message.data());
        };
        jpeg_create_compress(&jpeg_);
        jpeg_.client_data = this;
        jpeg_.dest = &sink_;
        sink_.init_destination = [](j_compress_ptr jpeg) { of(jpeg).flush(0); };
        sink_.empty_output_buffer = [](j_compress_ptr jpeg) { return of(jpeg).flush(bufferSize); };
        sink_.term_destination = [](j_compress_ptr jpeg) { of(jpeg).flush(bufferSize - jpeg->dest->free_in_buffer); };
    }
    ~JpegWriter() override { jpeg_destroy_compress(&jpeg_); }

    void write(const Band& band) override {
        if (jpeg_.next_scanline == 0) start();
        for (int y = 0; y < band.screen.height; ++y) {
            auto* row = const_cast<JSAMPLE*>(&band.screen.at(0, y).r);
            jpeg_write_scanlines(&jpeg_, &row, 1);
        }
        if (jpeg_.next_scanline == jpeg_.image_height) jpeg_finish_compress(&jpeg_);
    }

private:
    static constexpr size_t bufferSize = 1 << 16;

    static JpegWriter& of(j_compress_ptr jpeg) { return *static_cast<JpegWriter*>(jpeg->client_data); }

    void start() {
        jpeg_.image_width = size_.x;
        jpeg_.image_height = size_.y;
        jpeg_.input_components = 4;
        jpeg_.in_color_space = JCS_EXT_RGBX;
        jpeg_set_defaults(&jpeg_);
        jpeg_set_quality(&jpeg_, 95, TRUE);
        jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;  // colour at full resolution
        jpeg_start_compress(&jpeg_, TRUE);
    }

    boolean flush(size_t count) {
        file_.write(reinterpret_cast<const char*>(buffer_.data()), static_cast<std::streamsize>(count));
        sink_.next_output_byte = buffer_.data();
        sink_.free_in_buffer = bufferSize;
        return TRUE;
    }

    std::ostream& file_;
    ivec2 size_;
    jpeg_compress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    jpeg_destination_mgr sink_{};
    std::array<JOCTET, bufferSize> buffer_{};
};

}  // namespace

std::unique_ptr<ImageWriter> jpegWriter(std::ostream& file, ivec2 size) {
    return std::make_unique<JpegWriter>(file, size);
}

}  // namespace lucida
