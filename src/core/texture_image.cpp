#include "core/texture_image.h"

#include <numeric>
#include <queue>

namespace lucida {
namespace {

template <class Pixel>
constexpr float whiteOf = std::is_same_v<Pixel, vec4> ? 1 : std::numeric_limits<typename Pixel::value_type>::max();

template <class Pixel>
vec4 linearOf(Pixel pixel, bool isColor) {
    if constexpr (!std::is_same_v<Pixel, vec4>) {
        static const std::vector<float> decoded = [] {
            std::vector<float> table(static_cast<size_t>(whiteOf<Pixel>) + 1);
            for (size_t i = 0; i < table.size(); ++i) table[i] = linearFromSrgb(static_cast<float>(i) / whiteOf<Pixel>);
            return table;
        }();
        if (isColor) return {decoded[pixel.r], decoded[pixel.g], decoded[pixel.b], pixel.a / whiteOf<Pixel>};
    }
    return vec4(pixel) / whiteOf<Pixel>;
}

template <class Pixel>
Pixel storedOf(vec4 linear, bool isColor) {
    if constexpr (std::is_same_v<Pixel, vec4>) return linear;
    for (int c = 0; c < 3 && isColor; ++c) linear[c] = srgbFromLinear(linear[c]);
    return linear * whiteOf<Pixel> + 0.5F;
}

template <class Pixel>
TextureImage halvedRaster(const Raster<Pixel>& image, bool isColor) {
    Raster<Pixel> half((image.width + 1) / 2, (image.height + 1) / 2);
    for (int y = 0; y < half.height; ++y) {
        for (int x = 0; x < half.width; ++x) {
            vec4 sum(0);
            for (int i = 0; i < 4; ++i) {
                const ivec2 place = glm::min(ivec2(2 * x + i % 2, 2 * y + i / 2), image.size() - 1);
                sum += linearOf(image.at(place.x, place.y), isColor);
            }
            half.at(x, y) = storedOf<Pixel>(sum / 4.0F, isColor);
        }
    }
    return {std::move(half)};
}

template <class Pixel>
TextureImage normalsAs(const TextureImage& heights) {
    constexpr float middle = std::numeric_limits<typename Pixel::value_type>::max() / 2.0F;
    const ivec2 size = heights.size();
    const auto height = [&](int x, int y) { return 4 * heights.at((x + size.x) % size.x, (y + size.y) % size.y).g; };
    Raster<Pixel> normals(size.x, size.y);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const vec3 normal =
                normalizeOrZero({height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1), 2});
            normals.at(x, y) = (vec4(normal, 1) + 1.0F) * middle + 0.5F;
        }
    }
    return {std::move(normals)};
}

template <class Pixel>
void bleed(Raster<Pixel>& image) {
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            Pixel& pixel = image.at(x, y);
            for (int i = 0; i < 9 && pixel.a == 0; ++i) {
                const ivec2 place = glm::clamp(ivec2(x + i % 3 - 1, y + i / 3 - 1), ivec2(0), image.size() - 1);
                if (const Pixel other = image.at(place.x, place.y); other.a > 0) pixel = {other.r, other.g, other.b, 0};
            }
        }
    }
}

}  // namespace

ivec2 TextureImage::size() const {
    return std::visit([](const auto& image) { return image.size(); }, raster);
}

vec4 TextureImage::at(int x, int y) const {
    return linearAt(x, y, false);
}

vec4 TextureImage::linearAt(int x, int y, bool isColor) const {
    return std::visit([&](const auto& image) { return linearOf(image.at(x, y), isColor); }, raster);
}

void TextureImage::setLinear(int x, int y, vec4 value, bool isColor) {
    value = glm::clamp(value, 0.0F, isFloat() ? infinity : 1);
    std::visit([&]<class Pixel>(Raster<Pixel>& image) { image.at(x, y) = storedOf<Pixel>(value, isColor); }, raster);
}

TextureImage halved(const TextureImage& image, bool isColor) {
    return std::visit([&](const auto& raster) { return halvedRaster(raster, isColor); }, image.raster);
}

TextureImage normalsFromHeights(const TextureImage& heights) {
    return std::holds_alternative<ByteImage>(heights.raster) ? normalsAs<glm::u8vec4>(heights)
                                                             : normalsAs<glm::u16vec4>(heights);
}

bool hasAlpha(const TextureImage& image) {
    const auto isClear = []<class Pixel>(const Pixel& pixel) { return static_cast<float>(pixel.a) < whiteOf<Pixel>; };
    return std::visit([&](const auto& raster) { return std::ranges::any_of(raster.pixels, isClear); }, image.raster);
}

TextureImage withChannelCopied(TextureImage image, int from, int to) {
    std::visit(
        [&](auto& raster) { std::ranges::for_each(raster.pixels, [&](auto& pixel) { pixel[to] = pixel[from]; }); },
        image.raster);
    return image;
}

TextureImage withColorsBled(TextureImage image) {
    std::visit([](auto& raster) { bleed(raster); }, image.raster);
    return image;
}

std::vector<int> planHalvings(const std::vector<std::uint64_t>& bytes, std::uint64_t mostBytes) {
    std::priority_queue<std::pair<std::uint64_t, size_t>> largest;
    for (size_t i = 0; i < bytes.size(); ++i) largest.emplace(bytes[i], i);
    std::vector<int> halvings(bytes.size());
    for (std::uint64_t total = std::reduce(bytes.begin(), bytes.end()); total > mostBytes;) {
        const auto [size, index] = largest.top();
        largest.pop();
        largest.emplace(size / 4, index);
        total -= size - size / 4;
        ++halvings[index];
    }
    return halvings;
}

}  // namespace lucida
