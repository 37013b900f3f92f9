#include "output/checkpoint.h"

#include "io/image/exr_channels.h"
#include "io/scene/scene_identity.h"

namespace lucida {
namespace {

// The first hits are not stored, nor their ranks, since camera rays alone bring them back.
std::map<Layer, std::string> channelPrefixes() {
    std::map<Layer, std::string> prefixes{{Layer::Light, ""}};
    for (const Layer layer : allLayers) {
        if (rowOf(layer).group != LayerGroup::FirstHit && rowOf(layer).group != LayerGroup::Ranks)
            prefixes.emplace(layer, std::string(rowOf(layer).name) + ".");
    }
    return prefixes;
}
constexpr std::array<const char*, 4> components{"R", "G", "B", "W"};

std::string channelOfGroup(const std::string& group, int component) {
    return fmt::format("light_{}.{}", group, components[component]);
}

void checkBelongs(const ImageHeader& header, const RenderNote& note, const std::string& identity,
                  const Request& request) {
    if (!note.region) throw Error("it is a finished picture, not a checkpoint");
    if (const std::string difference = differenceBetween(note.identity, identity); !difference.empty())
        throw Error("it is the checkpoint of another scene: {}", difference);
    if (note.sampleRanges[0].x != request.firstSample)
        throw Error("its first sample is {}, not {}", note.sampleRanges[0].x, request.firstSample);
    if (note.region != request.region || header.size != request.subdivision * request.region->size)
        throw Error("it cuts the picture into other tiles, as another device, denoiser or --layers would");
    if (note.sampleRanges[0].y - request.firstSample > limits::samples) throw Error("it has too many samples");
}

}  // namespace

Path checkpointOfTile(const Path& path, size_t tile) {
    return tile == 0 ? path : Path(path) += fmt::format(".tile{}", tile);
}

void removeCheckpoints(const Path& path) {
    std::error_code ignored;
    for (size_t tile = 0; std::filesystem::remove(checkpointOfTile(path, tile), ignored);) ++tile;
}

void saveCheckpoint(const Path& path, const Renderer& renderer, const std::string& identity, const Request& request) {
    Band band;
    for (const auto& [layer, prefix] : channelPrefixes()) {
        if (!renderer.layers().has(layer)) continue;
        const Raster<vec4> pixels = renderer.layers()[layer].read<vec4>();
        for (int c = 0; c < 4; ++c) band.channels[prefix + components[c]] = channelOf(pixels, c);
    }
    for (const auto& [group, pixels] : renderer.layers().byGroup.read()) {
        for (int c = 0; c < 3; ++c) band.channels[channelOfGroup(group, c)] = channelOf(pixels, c);
    }
    gl::checkErrors("reading the picture");
    const Renderer::Progress& progress = renderer.progress();
    const RenderNote note{.identity = identity,
                          .sampleRanges = {request.firstSample + ivec2(0, progress.samples)},
                          .region = request.region,
                          .seconds = progress.seconds,
                          .rays = progress.rays};
    FileBatch files;
    exrWriter(files.open(path), {renderer.layers().size(), false, {{renderNote, note.text()}}})->write(band);
    files.commit();
}

std::optional<Region> regionOfCheckpoint(const Path& path) {
    return within(utf8(path), [&] { return RenderNote::of(readExrHeader(path)).region; });
}

int subdivisionOfCheckpoint(const Path& path) {
    return within(utf8(path), [&] {
        const ImageHeader header = readExrHeader(path);
        const std::optional<Region> region = RenderNote::of(header).region;
        return region && header.size / 2 == region->size ? 2 : 1;
    });
}

void resumeCheckpoint(const Path& path, Renderer& renderer, const std::string& identity, const Request& request) {
    within(utf8(path), [&] {
        const ImageHeader header = readExrHeader(path);
        const RenderNote note = RenderNote::of(header);
        checkBelongs(header, note, identity, request);
        const Channels channels = readExrRows(path, 0, header.size.y);
        LayerPixels layers;
        for (const auto& [layer, prefix] : channelPrefixes()) {
            for (int c = 0; c < 4 && channels.contains(prefix + components[c]); ++c) {
                Raster<vec4>& pixels = layers.try_emplace(layer, header.size.x, header.size.y).first->second;
                setChannel(pixels, c, channels.at(prefix + components[c]));
            }
        }
        if (!channels.contains("W") || !channels.contains("R")) throw Error("it has lost some of its channels");
        if (request.splitsBounces != layers.contains(Layer::Direct))
            throw Error("it was begun {} --layers", request.splitsBounces ? "without" : "with");
        GroupPixels byGroup;
        for (const std::string& group : renderer.deviceScene().lightGroups()) {
            Raster<vec4>& pixels = byGroup.try_emplace(group, header.size.x, header.size.y).first->second;
            for (int c = 0; c < 3 && channels.contains(channelOfGroup(group, c)); ++c)
                setChannel(pixels, c, channels.at(channelOfGroup(group, c)));
        }
        renderer.restore(layers, {note.sampleRanges[0].y - request.firstSample, note.seconds, note.rays}, byGroup);
    });
}

}  // namespace lucida
