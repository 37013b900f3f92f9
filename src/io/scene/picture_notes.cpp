#include "io/scene/picture_notes.h"

#include "io/image/exr_channels.h"
#include "io/image/png.h"
#include "io/json.h"

namespace lucida {
namespace {

constexpr int noteVersion = 1;

ivec2 pairAt(const JsonNode& list, size_t first) {
    constexpr int most = std::numeric_limits<int>::max();
    return {list.item(first).integer(0, most), list.item(first + 1).integer(0, most)};
}

}  // namespace

std::optional<std::string> sceneInPicture(const Path& path) {
    const std::optional<ImageFormat> format = imageFormatOf(path);
    if (format != ImageFormat::Png && format != ImageFormat::Exr) return std::nullopt;
    try {
        const Metadata metadata = format == ImageFormat::Png ? readPngMetadata(path) : readExrHeader(path).metadata;
        return metadata.contains(sceneNote) ? std::optional(metadata.at(sceneNote)) : std::nullopt;
    } catch (const Error&) {  // it may be another format under this name, which is for the sky's reader to say
        return std::nullopt;
    }
}

std::string RenderNote::text() const {
    Json note{{"version", noteVersion}, {"identity", Json::parse(identity)}, {"denoised", isDenoised}};
    for (const ivec2 range : sampleRanges) note["samples"].push_back({range.x, range.y});
    if (region) {
        note["checkpoint"] = {{"region", {region->origin.x, region->origin.y, region->size.x, region->size.y}},
                              {"seconds", seconds},
                              {"rays", rays}};
    }
    return note.dump();
}

RenderNote RenderNote::of(const ImageHeader& header) {
    if (!header.metadata.contains(renderNote))
        throw Error("Lucida did not write it, or another program has dropped its metadata");
    const Json json = parseJson(header.metadata.at(renderNote), RepeatedKeys::Refuse);
    const JsonNode node(json);
    if (const auto version = node["version"].integer(1); version > noteVersion)
        throw Error("it has version {}, and this Lucida reads up to version {}", version, noteVersion);
    RenderNote note{.identity = node["identity"].json().dump(), .isDenoised = node["denoised"].boolean()};
    for (const JsonNode& range : node["samples"].items()) {
        note.sampleRanges.push_back(pairAt(range, 0));
        if (note.sampleRanges.back().y < note.sampleRanges.back().x) range.expected("a first and a later sample");
    }
    if (note.sampleRanges.empty()) node["samples"].expected("ranges of samples");
    if (const JsonNode checkpoint = node["checkpoint"]) {
        note.region = {pairAt(checkpoint["region"], 0), pairAt(checkpoint["region"], 2)};
        note.seconds = checkpoint["seconds"].number(0, 1e12);
        note.rays = checkpoint["rays"].integer(0, 1ULL << 62);
    }
    return note;
}

}  // namespace lucida
