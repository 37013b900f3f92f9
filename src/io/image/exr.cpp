#include "io/image/exr.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <array>
#include <set>

#include "io/image/image_reader.h"
#include "io/image/primaries.h"

namespace lucida {
namespace {

using ChannelNames = std::array<std::string, 3>;

Imf::FrameBuffer frameBufferOf(const Image& image, const ChannelNames& names, const Imath::Box2i& window) {
    Imf::FrameBuffer buffer;
    for (int c = 0; c < 3; ++c)
        buffer.insert(names[c], Imf::Slice::Make(Imf::FLOAT, &image.pixels[0][c], window, sizeof(vec3),
                                                 sizeof(vec3) * image.width));
    return buffer;
}

ChannelNames colorChannels(const Imf::ChannelList& channels) {
    if (channels.findChannel("R") != nullptr) return {"R", "G", "B"};
    if (channels.findChannel("Y") != nullptr) return {"Y", "Y", "Y"};
    std::set<std::string> layers;
    channels.layers(layers);
    std::erase_if(layers, [&](const std::string& layer) { return channels.findChannel(layer + ".R") == nullptr; });
    if (layers.empty()) throw Error("the EXR has no colour channels");
    const auto combined =
        std::ranges::find_if(layers, [](const std::string& layer) { return layer.ends_with("Combined"); });
    const std::string& layer = combined == layers.end() ? *layers.begin() : *combined;
    return {layer + ".R", layer + ".G", layer + ".B"};
}

// Only the library's RGBA interface converts luminance and chroma.
void readChroma(Imf::IStream& stream, const Imath::Box2i& window, Image& image) {
    stream.seekg(0);
    Imf::RgbaInputFile file(stream);
    std::vector<Imf::Rgba> row(image.width);
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    for (int y = 0; y < image.height; ++y) {
        file.readPixels(window.min.y + y);
        for (int x = 0; x < image.width; ++x) image.at(x, y) = {float{row[x].r}, float{row[x].g}, float{row[x].b}};
    }
}

Image read(Imf::IStream& stream) {
    Imf::InputFile file(stream);
    const Imath::Box2i window = file.header().dataWindow();
    const Imath::V2i size = window.size() + Imath::V2i(1);
    checkImageSize(size.x, size.y);
    if (!file.isComplete()) throw Error("the EXR is cut short");
    // The last row is read first, so that a header alone cannot claim the memory.
    std::vector<float> row(size.x);
    Imf::FrameBuffer probe;
    probe.insert("none", Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(row.data() - window.min.x), sizeof(float), 0));
    file.setFrameBuffer(probe);
    file.readPixels(window.max.y);

    Image image(size.x, size.y);
    if (file.header().channels().findChannel("RY") != nullptr) {
        readChroma(stream, window, image);
    } else {
        const ChannelNames names = colorChannels(file.header().channels());
        file.setFrameBuffer(frameBufferOf(image, names, window));
        file.readPixels(window.min.y, window.max.y);
        if (names[0] == names[2]) std::ranges::for_each(image.pixels, [](vec3& pixel) { pixel = vec3(pixel.b); });
    }
    if (Imf::hasChromaticities(file.header())) {
        const auto& [red, green, blue, white] = Imf::chromaticities(file.header());
        convertToRec709(image, {{{red.x, red.y}, {green.x, green.y}, {blue.x, blue.y}, {white.x, white.y}}});
    }
    return image;
}

template <class Read>
auto withStream(std::string_view bytes, Read read) {
    try {
        Imf::Header::setMaxImageSize(limits::imageSide, limits::imageSide);
        Imf::StdISStream stream;
        stream.str(std::string(bytes));
        return read(stream);
    } catch (const Iex::BaseExc& error) {
        throw Error("the EXR is damaged or cut short: {}", error.what());
    }
}

}  // namespace

Image decodeExr(std::string_view bytes) {
    return withStream(bytes, read);
}

Raster<float> decodeExrAlpha(std::string_view bytes) {
    return withStream(bytes, [](Imf::IStream& stream) {
        Imf::InputFile file(stream);
        const Imath::Box2i window = file.header().dataWindow();
        checkImageSize(window.size().x + 1, window.size().y + 1);
        Raster<float> alpha(window.size().x + 1, window.size().y + 1);
        std::ranges::fill(alpha.pixels, 1.0F);
        if (file.header().channels().findChannel("A") == nullptr) return alpha;
        Imf::FrameBuffer buffer;
        buffer.insert("A", Imf::Slice::Make(Imf::FLOAT, alpha.pixels.data(), window));
        file.setFrameBuffer(buffer);
        file.readPixels(window.min.y, window.max.y);
        return alpha;
    });
}

ivec2 sizeOfExr(std::string_view bytes) {
    return withStream(bytes, [](Imf::IStream& stream) {
        const Imath::V2i size = Imf::InputFile(stream).header().dataWindow().size();
        return ivec2(size.x, size.y) + 1;
    });
}

}  // namespace lucida
