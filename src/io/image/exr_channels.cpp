#include "io/image/exr_channels.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>

#include <ostream>
#include <thread>

#include "core/error.h"

namespace lucida {
namespace {

constexpr int mostChannels = 64;

// `corner` is where the rasters' first pixel lies in the file.
Imf::FrameBuffer frameBufferOf(const Channels& channels, const Imath::V2i& corner) {
    Imf::FrameBuffer buffer;
    for (const auto& [name, raster] : channels)
        buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, raster.pixels.data(), corner, raster.width, raster.height));
    return buffer;
}

// Whoever owns the stream sees its errors.
class Sink : public Imf::OStream {
public:
    explicit Sink(std::ostream& file) : Imf::OStream(""), file_(file) {}

    void write(const char* bytes, int count) override {
        file_.write(bytes, count);
        place_ += count;
    }
    std::uint64_t tellp() override { return place_; }
    void seekp(std::uint64_t place) override { file_.seekp(static_cast<std::streamoff>(place_ = place)); }

private:
    std::ostream& file_;
    std::uint64_t place_ = 0;  // a stream that has failed no longer tells
};

class ExrWriter : public ImageWriter {
public:
    ExrWriter(std::ostream& file, const ImageHeader& header) : sink_(file), header_(header.size.x, header.size.y) {
        for (const auto& [name, text] : header.metadata) header_.insert(name, Imf::StringAttribute(text));
        Imf::setGlobalThreadCount(static_cast<int>(std::min(std::thread::hardware_concurrency(), 8U)));
    }

    void write(const Band& band) override {
        if (!file_) {
            for (const auto& entry : band.channels) header_.channels().insert(entry.first, Imf::Channel(Imf::FLOAT));
            file_.emplace(sink_, header_);
        }
        file_->setFrameBuffer(frameBufferOf(band.channels, {0, file_->currentScanLine()}));
        file_->writePixels(band.channels.begin()->second.height);
    }

private:
    Sink sink_;
    Imf::Header header_;
    std::optional<Imf::OutputFile> file_;
};

template <class Read>
auto withExr(const Path& path, Read read) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) throw Error("there is no such file");
    try {
        Imf::Header::setMaxImageSize(limits::imageSide, limits::imageSide);
        Imf::InputFile file(utf8(path).c_str());
        if (!file.isComplete()) throw Error("the EXR is cut short");
        return read(file, file.header().dataWindow());
    } catch (const Iex::BaseExc& damage) {
        throw Error("it is no EXR, or a damaged one: {}", damage.what());
    }
}

}  // namespace

std::unique_ptr<ImageWriter> exrWriter(std::ostream& file, const ImageHeader& header) {
    return std::make_unique<ExrWriter>(file, header);
}

ImageHeader readExrHeader(const Path& path) {
    return withExr(path, [](const Imf::InputFile& file, const Imath::Box2i& window) {
        const Imf::Header& header = file.header();
        ImageHeader found{{window.size().x + 1, window.size().y + 1}, header.channels().findChannel("A") != nullptr};
        for (auto entry = header.begin(); entry != header.end(); ++entry) {
            if (const auto* text = header.findTypedAttribute<Imf::StringAttribute>(entry.name()))
                found.metadata[entry.name()] = text->value();
        }
        return found;
    });
}

Channels readExrRows(const Path& path, int first, int count) {
    return withExr(path, [&](Imf::InputFile& file, const Imath::Box2i& window) {
        Channels channels;
        const Imf::ChannelList& list = file.header().channels();
        for (auto entry = list.begin(); entry != list.end(); ++entry) {
            if (channels.size() == mostChannels) throw Error("it has more than {} channels", mostChannels);
            channels[entry.name()] = {window.size().x + 1, count};
        }
        file.setFrameBuffer(frameBufferOf(channels, window.min + Imath::V2i(0, first)));
        file.readPixels(window.min.y + first, window.min.y + first + count - 1);
        return channels;
    });
}

}  // namespace lucida
