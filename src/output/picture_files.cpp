#include "output/picture_files.h"

#include "core/error.h"
#include "io/image/exr_channels.h"
#include "io/image/image_reader.h"
#include "io/scene/array_assets.h"
#include "io/scene/scene_identity.h"
#include "io/scene/scene_writer.h"
#include "io/words.h"
#include "output/layer_channels.h"

namespace lucida {

namespace {

// Small enough for any device, and by a whole factor, so that each pixel counts once.
Raster<vec4> smallCopyOf(const Channels& channels, const std::vector<std::string>& names) {
    constexpr int mostPixels = 2048;
    const ivec2 size = channels.at("R").size();
    const int factor = (std::max(size.x, size.y) + mostPixels - 1) / mostPixels;
    Raster<vec4> small(std::max(size.x / factor, 1), std::max(size.y / factor, 1));
    const ivec2 block = size / small.size();
    for (int c = 0; c < std::ssize(names) && channels.contains(names[c]); ++c) {
        const Raster<float>& values = channels.at(names[c]);
        for (int y = 0; y < small.height * block.y; ++y) {
            for (int x = 0; x < small.width * block.x; ++x)
                small.at(x / block.x, y / block.y)[c] += values.at(x, y) / static_cast<float>(block.x * block.y);
        }
    }
    return small;
}

}  // namespace

// Decoding each of a long sequence's frames would take minutes.
bool isWholePicture(const Path& path) {
    try {
        const std::optional<ImageFormat> format = imageFormatOf(path);
        if (format == ImageFormat::Exr) return !readExrRows(path, readExrHeader(path).size.y - 1, 1).empty();
        const std::string bytes = readFile(path);
        if (format == ImageFormat::Png) return bytes.starts_with("\x89PNG") && bytes.ends_with("IEND\xAE\x42\x60\x82");
        if (format == ImageFormat::Jpeg) return bytes.starts_with("\xFF\xD8") && bytes.ends_with("\xFF\xD9");
        if (format == ImageFormat::Hdr) return decodeImage(bytes).width > 0;
        Lines lines(bytes);
        lines.next();
        Words size(lines.next().value_or(""));
        const double pixels = size.number() * size.number();
        return static_cast<double>(lines.rest().size()) ==
               pixels * sizeof(vec3) + static_cast<double>(lines.rest().find('\n') + 1);
    } catch (const Error&) {
        return false;
    }
}

bool anyIs(const std::vector<Path>& outputs, ImageFormat format) {
    return std::ranges::any_of(outputs, [&](const Path& output) { return imageFormatOf(output) == format; });
}

void checkOutputs(const std::vector<Path>& outputs, ivec2 size) {
    constexpr int jpegSide = 65500;
    for (const Path& output : outputs) {
        if (!imageFormatOf(output)) throw Error("{}: it must end in .png, .jpg, .exr, .hdr or .pfm", utf8(output));
        if (imageFormatOf(output) == ImageFormat::Jpeg && std::max(size.x, size.y) > jpegSide)
            throw Error("{}: a JPEG has at most {} pixels a side", utf8(output), jpegSide);
        checkWritable(output);
    }
}

PictureFiles::PictureFiles(const std::vector<Path>& outputs, const Film& film,
                           const std::function<std::string(const Path& folder)>& sceneTextFor, const RenderNote& note,
                           const Metadata& ofExr)
    : film_(film), needsScreen_(needsToneMapping(outputs)) {
    for (const Path& output : outputs) {
        const ImageFormat format = imageFormatOf(output).value();
        ImageHeader header{film.size(), film.background == Background::Transparent};
        if (format == ImageFormat::Png || format == ImageFormat::Exr)
            header.metadata[sceneNote] = sceneTextFor(folderOf(output));
        if (format == ImageFormat::Exr) {
            header.metadata[renderNote] = note.text();
            header.metadata.insert(ofExr.begin(), ofExr.end());
        }
        writers_.emplace_back(output, imageWriter(format, files_.open(output), header));
    }
}

void PictureFiles::write(Channels channels) {
    Band band{needsScreen_ ? develop(channels) : ByteImage()};
    band.channels = std::move(channels);
    for (const auto& entry : writers_) {
        if (imageFormatOf(entry.first) == ImageFormat::Jpeg && film_.background == Background::Transparent) {
            Band onWhite{band.screen};
            for (glm::u8vec4& pixel : onWhite.screen.pixels)
                pixel = glm::mix(vec4(255), vec4(pixel), static_cast<float>(pixel.a) / 255) + 0.5F;
            within(utf8(entry.first), [&] { entry.second->write(onWhite); });
        } else {
            within(utf8(entry.first), [&] { entry.second->write(band); });
        }
        files_.check();
    }
}

void PictureFiles::survey(const Raster<vec4>& whole) {
    if (!presenter_) presenter_.emplace();
    gl::Texture texture(GL_RGBA32F, whole.width, whole.height);
    texture.write(whole);
    presenter_->overview().take(texture, film_);
    hasOverview_ = true;
}

// In pieces, which any device can hold.
ByteImage PictureFiles::develop(const Channels& channels) {
    constexpr int side = 2048;
    if (!presenter_) presenter_.emplace();
    const ivec2 size = channels.at("R").size();
    const std::vector<std::string> names = pictureChannels(film_);
    if (film_.display.needsOverview() && !hasOverview_) survey(smallCopyOf(channels, names));
    ByteImage screen(size.x, size.y);
    for (const Region piece : piecesOf(size, ivec2(side))) {
        Raster<vec4> radiance(piece.size.x, piece.size.y);
        Raster<float> part(piece.size.x, piece.size.y);
        for (int c = 0; c < std::ssize(names) && channels.contains(names[c]); ++c) {
            copyRegion(channels.at(names[c]), piece, part, {0, 0});
            setChannel(radiance, c, part);
        }
        gl::Texture texture(GL_RGBA32F, piece.size.x, piece.size.y);
        texture.write(radiance);
        copyRegion(presenter_->develop(texture, film_, Region{piece.origin + ivec2(0, rowsWritten_), piece.size}),
                   {{0, 0}, piece.size}, screen, piece.origin);
    }
    rowsWritten_ += size.y;
    return screen;
}

void PictureFiles::commit() {
    writers_.clear();
    files_.commit();
}

void savePicture(const Path& path, const gl::Texture& picture, Scene scene, int samples) {
    checkOutputs({path}, scene.film.size());
    scene.still.samples = std::max(samples, 1);
    const std::string identity = imageFormatOf(path) == ImageFormat::Exr ? identityOf(scene) : "";
    PictureFiles files(
        {path}, scene.film,
        [&](const Path& folder) { return withArraysAsFiles(sceneText(scene, folder, Names::Lossy), folder); },
        {identity, {{0, samples}}, scene.still.denoiser != Denoiser::None});
    const Raster<vec4> pixels = picture.read<vec4>();
    Channels channels;
    for (const std::string& name : pictureChannels(scene.film))
        channels.emplace(name, channelOf(pixels, static_cast<int>(channels.size())));
    files.write(std::move(channels));
    files.commit();
}

}  // namespace lucida
