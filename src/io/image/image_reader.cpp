#include "io/image/image_reader.h"

#include <stb_image.h>
#include <webp/decode.h>

#include <cstring>
#include <memory>

#include "io/image/exr.h"
#include "io/image/ktx.h"
#include "io/image/radiance.h"

namespace lucida {
namespace {

const std::uint8_t* dataOf(std::string_view bytes) {
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

int lengthOf(std::string_view bytes) {
    if (bytes.size() > std::numeric_limits<int>::max()) throw Error("the image file is larger than 2 GiB");
    return static_cast<int>(bytes.size());
}

template <class Pixel>
Raster<Pixel> rasterOf(const void* pixels, int width, int height) {
    Raster<Pixel> image(width, height);
    std::memcpy(image.pixels.data(), pixels, image.pixels.size() * sizeof(Pixel));
    return image;
}

ByteImage decodeWebp(std::string_view bytes) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<void, decltype(&WebPFree)> pixels(
        WebPDecodeRGBA(dataOf(bytes), bytes.size(), &width, &height), WebPFree);
    if (!pixels) throw Error("the WebP image is damaged or cut short");
    return rasterOf<glm::u8vec4>(pixels.get(), width, height);
}

// `load` is stb_image's 8- or 16-bit loader.
template <class Pixel, class Load>
Raster<Pixel> decodeWithStb(std::string_view bytes, Load load) {
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(dataOf(bytes), lengthOf(bytes), &width, &height, nullptr) == 0) {
        throw Error(
            "it is damaged, or no image that Lucida reads; save it as PNG, JPEG or WebP, or a sky as HDR or EXR");
    }
    checkImageSize(width, std::abs(std::int64_t{height}));
    const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
        load(dataOf(bytes), lengthOf(bytes), &width, &height, nullptr, 4), stbi_image_free);
    if (!pixels) throw Error("the image is damaged or cut short");
    return rasterOf<Pixel>(pixels.get(), width, height);
}

bool isFloatImage(std::string_view bytes) {
    return isExr(bytes) || isRadiance(bytes);
}

bool isDeepImage(std::string_view bytes) {
    return stbi_is_16_bit_from_memory(dataOf(bytes), lengthOf(bytes)) != 0;
}

}  // namespace

void checkImageSize(std::int64_t width, std::int64_t height) {
    constexpr auto side = static_cast<std::int64_t>(limits::imageSide);
    if (width < 1 || height < 1 || width > side || height > side ||
        width * height > static_cast<std::int64_t>(limits::imagePixels)) {
        throw Error("the image has {} x {} pixels; the limits are {} a side and {} in all", width, height, side,
                    limits::imagePixels);
    }
}

ByteImage decodeByteImage(std::string_view bytes) {
    if (isKtx(bytes)) return decodeKtx(bytes);
    if (bytes.starts_with("RIFF")) return decodeWebp(bytes);
    return decodeWithStb<glm::u8vec4>(bytes, stbi_load_from_memory);
}

Image decodeImage(std::string_view bytes) {
    if (isFloatImage(bytes)) return isExr(bytes) ? decodeExr(bytes) : decodeRadiance(bytes);
    const TextureImage encoded = decodeTexture(bytes);
    Image image(encoded.size().x, encoded.size().y);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) image.at(x, y) = encoded.linearAt(x, y, true);
    }
    return image;
}

TextureImage decodeTexture(std::string_view bytes) {
    if (isDeepImage(bytes)) return {decodeWithStb<glm::u16vec4>(bytes, stbi_load_16_from_memory)};
    if (!isFloatImage(bytes)) return {decodeByteImage(bytes)};
    const Image linear = decodeImage(bytes);
    Raster<vec4> image(linear.width, linear.height);
    const auto sane = [](float value) { return value > 0 ? std::min(value, 1e30F) : 0; };
    std::ranges::transform(linear.pixels, image.pixels.begin(),
                           [&](vec3 p) { return vec4(sane(p.r), sane(p.g), sane(p.b), 1); });
    const Raster<float> alpha = isExr(bytes) ? decodeExrAlpha(bytes) : Raster<float>();
    for (size_t i = 0; i < alpha.pixels.size(); ++i) image.pixels[i].a = std::min(sane(alpha.pixels[i]), 1.0F);
    return {std::move(image)};
}

std::uint64_t decodedBytes(std::string_view bytes) {
    try {
        ivec2 size(0);
        if (isFloatImage(bytes)) {
            size = isExr(bytes) ? sizeOfExr(bytes) : sizeOfRadiance(bytes);
        } else if (isKtx(bytes)) {
            size = sizeOfKtx(bytes);
        } else if (WebPGetInfo(dataOf(bytes), bytes.size(), &size.x, &size.y) == 0) {
            stbi_info_from_memory(dataOf(bytes), lengthOf(bytes), &size.x, &size.y, nullptr);
        }
        checkImageSize(size.x, std::abs(std::int64_t{size.y}));
        return std::uint64_t{isFloatImage(bytes) ? 16U : isDeepImage(bytes) ? 8U : 4U} * size.x * std::abs(size.y);
    } catch (const Error&) {
        return 0;
    }
}

}  // namespace lucida
