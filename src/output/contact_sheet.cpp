#include "output/contact_sheet.h"

#include <stb_truetype.h>

#include "core/embedded.h"
#include "io/image/image_reader.h"
#include "io/image/image_writer.h"

namespace lucida {
namespace {

constexpr float longestSide = 4096;  // of the pictures together
constexpr vec4 paper(24, 24, 25, 255);
constexpr vec4 ink(205, 205, 210, 255);

}  // namespace

ContactSheet::ContactSheet(int count, ivec2 pictureSize) {
    const vec2 size = pictureSize;
    const auto columns = static_cast<int>(std::ceil(std::sqrt(static_cast<float>(count) * 1.7F * size.y / size.x)));
    grid_.y = (count - 1) / std::clamp(columns, 1, count) + 1;
    grid_.x = (count - 1) / grid_.y + 1;
    const vec2 room = longestSide / (vec2(grid_) * size);
    cell_ = glm::max(ivec2(size * std::min({room.x, room.y, 1.0F})), 1);
    gap_ = std::clamp(cell_.x / 32, 1, 16);
    labelHeight_ = cell_.x < 48 ? 0 : std::clamp(cell_.x / 14, 16, 40);
    const ivec2 whole = grid_ * (cell_ + ivec2(gap_, gap_ + labelHeight_)) + gap_;
    image_ = {whole.x, whole.y, paper};
}

void ContactSheet::place(int index, const Path& picture, std::string_view label) {
    const ByteImage bytes = within(utf8(picture), [&] { return decodeByteImage(readFile(picture)); });
    Image linear(bytes.width, bytes.height);
    copyRegion(bytes, {{0, 0}, bytes.size()}, linear, {0, 0},
               [](vec4 pixel) { return linearFromSrgb(vec3(glm::mix(paper, pixel, pixel.a / 255)) / 255.0F); });
    const ivec2 corner = ivec2(index % grid_.x, index / grid_.x) * (cell_ + ivec2(gap_, gap_ + labelHeight_)) + gap_;
    copyRegion(shrunk(linear, cell_.x, cell_.y), {{0, 0}, cell_}, image_, corner, [](vec3 pixel) {
        const vec3 screen(srgbFromLinear(pixel.r), srgbFromLinear(pixel.g), srgbFromLinear(pixel.b));
        return glm::u8vec4(glm::min(255.0F * screen + 0.5F, 255.0F), 255);
    });
    if (labelHeight_ > 0) letter(label, corner + ivec2(0, cell_.y));
}

// A label that is too long loses its start: its end is what differs from its neighbours'.
void ContactSheet::letter(std::string_view text, ivec2 corner) {
    stbtt_fontinfo font;
    stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(embeddedFonts().begin()->second.data()), 0);
    const float scale = stbtt_ScaleForPixelHeight(&font, 0.8F * static_cast<float>(labelHeight_));
    const auto advanceOf = [&](char32_t code) {
        int advance = 0;
        stbtt_GetCodepointHMetrics(&font, static_cast<int>(code), &advance, nullptr);
        return static_cast<int>(std::lround(scale * static_cast<float>(advance)));
    };
    const std::u32string codes = pathFromUtf8(text).u32string();
    int width = 0;
    for (const char32_t code : codes) width += advanceOf(code);
    ivec2 pen(std::min(cell_.x - width, 0), labelHeight_ * 4 / 5);
    for (const char32_t code : codes) {
        ivec2 size;
        ivec2 offset;
        unsigned char* cover =
            stbtt_GetCodepointBitmap(&font, 0, scale, static_cast<int>(code), &size.x, &size.y, &offset.x, &offset.y);
        for (int i = 0; i < size.x * size.y && pen.x >= 0; ++i) {
            const ivec2 at =
                glm::clamp(corner + pen + offset + ivec2(i % size.x, i / size.x), ivec2(0), image_.size() - 1);
            image_.at(at.x, at.y) =
                glm::mix(vec4(image_.at(at.x, at.y)), ink, static_cast<float>(cover[i]) / 255) + 0.5F;
        }
        stbtt_FreeBitmap(cover, nullptr);
        pen.x += advanceOf(code);
    }
}

void ContactSheet::save(const Path& path) const {
    writeFile(path, encodeImage(image_, imageFormatOf(path).value()));
}

}  // namespace lucida
