#include "io/image/radiance.h"

#include "core/text.h"
#include "io/image/image_reader.h"
#include "io/words.h"

namespace lucida {
namespace {

class Scanlines {
public:
    explicit Scanlines(std::string_view bytes) : bytes_(bytes) {}

    void read(std::vector<glm::u8vec4>& row) {
        const bool isPacked = row.size() >= 8 && bytes_.size() > 2 && bytes_.starts_with("\2\2") &&
                              static_cast<std::uint8_t>(bytes_[2]) < 128;
        if (!isPacked) {
            for (glm::u8vec4& pixel : row) pixel = glm::u8vec4{next(), next(), next(), next()};
            return;
        }
        const uvec4 marker{next(), next(), next(), next()};
        if (marker.z * 256 + marker.w != row.size()) throw Error("its length is not the image's width");
        for (int channel = 0; channel < 4; ++channel) readRuns(row, channel);
    }

private:
    std::uint8_t next() {
        if (bytes_.empty()) throw Error("the file is cut short here");
        const auto byte = static_cast<std::uint8_t>(bytes_.front());
        bytes_.remove_prefix(1);
        return byte;
    }

    void readRuns(std::vector<glm::u8vec4>& row, int channel) {
        for (size_t x = 0; x < row.size();) {
            const size_t code = next();
            const bool repeats = code > 128;
            const size_t end = x + (repeats ? code - 128 : code);
            if (end > row.size()) throw Error("a run goes past its end");
            for (const std::uint8_t repeated = repeats ? next() : 0; x < end; ++x)
                row[x][channel] = repeats ? repeated : next();
        }
    }

    std::string_view bytes_;
};

}  // namespace

Image decodeRadiance(std::string_view bytes) {
    constexpr mat3 rec709FromXyz(3.2404542F, -0.9692660F, 0.0556434F, -1.5371385F, 1.8760108F, -0.2040259F, -0.4985314F,
                                 0.0415560F, 1.0572252F);
    Lines lines(bytes);
    bool isXyz = false;
    for (auto line = lines.next(); line && !line->empty(); line = lines.next())
        isXyz |= line->starts_with("FORMAT=32-bit_rle_xyze");

    Words words(lines.next().value_or(""));
    const std::string_view rows = words.next();
    const double height = words.tryNumber().value_or(0);
    const std::string_view columns = words.next();
    const double width = words.tryNumber().value_or(0);
    if (!rows.ends_with('Y') || !columns.ends_with('X') ||
        !(width >= 1 && width < 1e9 && height >= 1 && height < 1e9)) {
        throw Error("the HDR header has no size of the form \"-Y height +X width\"");
    }
    checkImageSize(static_cast<std::int64_t>(width), static_cast<std::int64_t>(height));

    // The image grows with the data that is really there.
    Image image(static_cast<int>(width), 0);
    Scanlines scanlines(lines.rest());
    for (std::vector<glm::u8vec4> row(image.width); image.height < static_cast<int>(height); ++image.height) {
        within(fmt::format("row {}", image.height + 1), [&] { scanlines.read(row); });
        if (columns.starts_with('-') != rows.starts_with('+')) std::ranges::reverse(row);
        for (const glm::u8vec4 pixel : row) {
            const vec3 color = pixel.a == 0 ? vec3(0) : vec3(pixel) * std::ldexp(1.0F, pixel.a - 136);
            image.pixels.push_back(isXyz ? rec709FromXyz * color : color);
        }
    }
    if (rows.starts_with('+')) std::ranges::reverse(image.pixels);
    return image;
}

}  // namespace lucida
