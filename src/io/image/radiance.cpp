#include "io/image/radiance.h"

#include "core/text.h"
#include "io/image/image_reader.h"
#include "io/image/primaries.h"
#include "io/words.h"

namespace lucida {
namespace {

class Scanlines {
public:
    explicit Scanlines(std::string_view bytes) : bytes_(bytes) {}

    void read(std::vector<glm::u8vec4>& row) {
        const bool isPacked = row.size() >= 8 && bytes_.size() > 2 && bytes_.starts_with("\2\2") &&
                              static_cast<std::uint8_t>(bytes_[2]) < 128;
        if (!isPacked) return readPixels(row);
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

    // In the old code, (1, 1, 1, n) repeats the last pixel, and each such that follows is the count's next byte.
    void readPixels(std::vector<glm::u8vec4>& row) {
        for (size_t x = 0, shift = 0; x < row.size();) {
            const glm::u8vec4 pixel{next(), next(), next(), next()};
            const bool repeats = glm::u8vec3(pixel) == glm::u8vec3(1);
            const size_t count = repeats ? size_t{pixel.a} << shift : 1;
            if (count > row.size() - x || shift > 24) throw Error("a run goes past its end");
            const glm::u8vec4 value = repeats ? row[(x + row.size() - 1) % row.size()] : pixel;
            for (const size_t end = x + count; x < end; ++x) row[x] = value;
            shift = repeats ? shift + 8 : 0;
        }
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

struct RadianceHeader {
    bool isXyz = false;
    vec3 exposure{1};  // what the pixels have been multiplied by
    Primaries primaries{};
    ivec2 size{0};
    bool risesUp = false;
    bool runsLeft = false;
    std::string_view pixels;
};

void readVariable(std::string_view line, RadianceHeader& header) {
    const std::string_view name = trimmed(line.substr(0, line.find('=')));
    Words value(line.substr(line.find('=') + 1));
    const auto factor = [&] {
        const float number = toFloat(value.tryNumber().value_or(1));
        return std::isnormal(number) && number > 0 ? number : 1;
    };
    if (name == "FORMAT") header.isXyz = value.peek() == "32-bit_rle_xyze";
    if (name == "EXPOSURE") header.exposure *= factor();
    if (name == "COLORCORR") header.exposure *= vec3{factor(), factor(), factor()};
    for (int i = 0; i < 8 && name == "PRIMARIES"; ++i) header.primaries[i / 2][i % 2] = value.tryNumber().value_or(0);
}

RadianceHeader headerOfRadiance(std::string_view bytes) {
    RadianceHeader header;
    Lines lines(bytes);
    for (auto line = lines.next(); line && !line->empty(); line = lines.next()) {
        if (!line->starts_with('\t')) readVariable(*line, header);  // indented lines are the history of its sources
    }
    Words words(lines.next().value_or(""));
    const std::string_view rows = words.next();
    const double height = words.tryNumber().value_or(0);
    const std::string_view columns = words.next();
    const double width = words.tryNumber().value_or(0);
    if (!rows.ends_with('Y') || !columns.ends_with('X') || !(width >= 1 && width < 1e9 && height >= 1 && height < 1e9))
        throw Error("the HDR header has no size of the form \"-Y height +X width\"");
    header.size = {width, height};
    header.risesUp = rows.starts_with('+');
    header.runsLeft = columns.starts_with('-');
    header.pixels = lines.rest();
    checkImageSize(header.size.x, header.size.y);
    return header;
}

}  // namespace

ivec2 sizeOfRadiance(std::string_view bytes) {
    return headerOfRadiance(bytes).size;
}

Image decodeRadiance(std::string_view bytes) {
    constexpr mat3 rec709FromXyz(3.2404542F, -0.9692660F, 0.0556434F, -1.5371385F, 1.8760108F, -0.2040259F, -0.4985314F,
                                 0.0415560F, 1.0572252F);
    const RadianceHeader header = headerOfRadiance(bytes);
    // The image grows with the data that is really there.
    Image image(header.size.x, 0);
    Scanlines scanlines(header.pixels);
    for (std::vector<glm::u8vec4> row(image.width); image.height < header.size.y; ++image.height) {
        within(fmt::format("row {}", image.height + 1), [&] { scanlines.read(row); });
        for (int x = 0; x < image.width; ++x) {
            const glm::u8vec4 pixel = row[header.runsLeft != header.risesUp ? image.width - 1 - x : x];
            const vec3 color = pixel.a == 0 ? vec3(0) : vec3(pixel) * std::ldexp(1.0F, pixel.a - 136) / header.exposure;
            image.pixels.push_back(header.isXyz ? rec709FromXyz * color : color);
        }
    }
    if (header.risesUp) std::ranges::reverse(image.pixels);
    if (!header.isXyz) convertToRec709(image, header.primaries);
    return image;
}

}  // namespace lucida
