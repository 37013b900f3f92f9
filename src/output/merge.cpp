#include "output/merge.h"

#include "core/progress.h"
#include "io/image/exr_channels.h"
#include "io/scene/field_json.h"
#include "io/scene/references.h"
#include "io/scene/scene_identity.h"
#include "output/channel_denoiser.h"
#include "output/cryptomatte.h"
#include "output/layer_channels.h"
#include "output/picture_files.h"

namespace lucida {
namespace {

struct Part {
    Path path;
    ImageHeader header;
    RenderNote note;
    std::vector<std::string> channels;  // without the counts
    bool hasCounts = false;
    int samples = 0;
};

Part openPart(const Path& path) {
    Part part{path, readExrHeader(path)};
    part.note = RenderNote::of(part.header);
    if (part.note.region) throw Error("it is a checkpoint; merge the picture that its render writes");
    if (part.note.isDenoised) throw Error("it is denoised, and a mean of such parts would not converge");
    for (const auto& [name, values] : readExrRows(path, 0, 1)) part.channels.push_back(name);
    part.hasCounts = std::erase(part.channels, countChannel) > 0;
    for (const char* name : {"R", "G", "B"}) {
        if (std::ranges::count(part.channels, name) == 0) throw Error("it has lost its channel {}", name);
    }
    for (const ivec2 range : part.note.sampleRanges) part.samples += std::min(range.y - range.x, limits::samples);
    return part;
}

void checkMatch(const Part& first, const Part& other) {
    if (const std::string difference = differenceBetween(first.note.identity, other.note.identity); !difference.empty())
        throw Error("it is of another scene than {}: {}", utf8(first.path), difference);
    if (other.header.size != first.header.size) throw Error("it has another size than {}", utf8(first.path));
    if (other.channels != first.channels) throw Error("it has other layers than {}", utf8(first.path));
}

// Parts from before Lucida wrote Cryptomatte have none, and then the whole has none. Returns its metadata.
Metadata keepCommonCryptomatte(std::vector<Part>& parts) {
    const auto hasIt = [](const Part& part) { return std::ranges::any_of(part.channels, Cryptomatte::hasChannel); };
    if (!std::ranges::all_of(parts, hasIt)) {
        for (Part& part : parts) std::erase_if(part.channels, Cryptomatte::hasChannel);
        return {};
    }
    Metadata metadata = parts[0].header.metadata;
    std::erase_if(metadata, [](const auto& entry) { return !entry.first.starts_with("cryptomatte/"); });
    return metadata;
}

// In order, with neighbours joined.
std::vector<ivec2> rangesOf(const std::vector<Part>& parts) {
    std::vector<std::tuple<int, int, const Part*>> all;
    for (const Part& part : parts) {
        for (const ivec2 range : part.note.sampleRanges) all.emplace_back(range.x, range.y, &part);
    }
    std::ranges::sort(all);
    std::vector<ivec2> joined;
    for (size_t i = 0; i < all.size(); ++i) {
        const auto [first, end, part] = all[i];
        if (i > 0 && first < joined.back().y) {
            throw Error("{} and {} both hold sample {}; give each part a --first-sample of its own",
                        utf8(std::get<2>(all[i - 1])->path), utf8(part->path), first);
        }
        if (i == 0 || first > joined.back().y) joined.emplace_back(first, end);
        joined.back().y = end;
    }
    return joined;
}

// With their counts.
Channels mergeRows(std::span<const Part> parts, int first, int count) {
    const int width = parts[0].header.size.x;
    Channels mean;
    Raster<float> total(width, count);
    for (const Part& part : parts) {
        Channels rows = within(utf8(part.path), [&] { return readExrRows(part.path, first, count); });
        const Raster<float>& weights =
            rows.try_emplace(countChannel, width, count, static_cast<float>(part.samples)).first->second;
        std::ranges::transform(total.pixels, weights.pixels, total.pixels.begin(), std::plus());
        std::vector<float> shares(total.pixels.size());
        for (size_t i = 0; i < shares.size(); ++i) shares[i] = weights.pixels[i] / std::max(total.pixels[i], 1.0F);
        Cryptomatte::blend(mean, rows, shares);
        for (const std::string& name : part.channels) {
            const auto [entry, isNew] = mean.try_emplace(name, rows.at(name));
            if (isNew || Cryptomatte::hasChannel(name)) continue;
            std::vector<float>& values = entry->second.pixels;
            const std::vector<float>& added = rows.at(name).pixels;
            const bool isMean = !isUnfiltered(name);
            for (size_t i = 0; i < values.size(); ++i) {
                if (isMean || shares[i] == 1) values[i] = std::lerp(values[i], added[i], shares[i]);
            }
        }
    }
    mean[countChannel] = total;
    return mean;
}

Channels denoisedRows(std::span<const Part> parts, int first, int count, ChannelDenoiser& denoiser) {
    const ivec2 size = parts[0].header.size;
    const int top = std::max(first - ChannelDenoiser::margin, 0);
    const int height = std::min(first + count + ChannelDenoiser::margin, size.y) - top;
    Channels rows = mergeRows(parts, top, height);
    denoiser.denoise(rows, parts.size() > 1 ? mergeRows(parts.first(parts.size() / 2), top, height) : Channels());
    for (auto& [name, values] : rows) {
        Raster<float> kept(size.x, count);
        copyRegion(values, {{0, first - top}, kept.size()}, kept, {0, 0});
        values = std::move(kept);
    }
    return rows;
}

// `settings` has the camera, the film and the denoiser.
void writeRows(const std::vector<Part>& parts, const Scene& settings, PictureFiles& files) {
    const Film& film = settings.film;
    std::optional<ChannelDenoiser> denoiser;
    if (settings.still.denoiser != Denoiser::None) denoiser.emplace(settings);
    const int rowsAtOnce = film.display.needsOverview() ? film.height
                                                        : std::max((1 << 21) / film.width / 16 * 16,
                                                                   denoiser ? 2 * ChannelDenoiser::margin : 16);
    for (int row = 0; row < film.height; row += rowsAtOnce) {
        reportProgress(row, film.height);
        const int count = std::min(rowsAtOnce, film.height - row);
        Channels rows = denoiser ? denoisedRows(parts, row, count, *denoiser) : mergeRows(parts, row, count);
        if (std::ranges::count(rows.at(countChannel).pixels, 0) > 0)
            throw Error("the parts were stopped before every pixel had a sample");
        if (std::ranges::none_of(parts, &Part::hasCounts)) rows.erase(countChannel);
        files.write(std::move(rows));
    }
    files.commit();
}

// The part's scene, as a file in `folder` would have it.
std::string movedScene(Json scene, const Path& from, const Path& folder) {
    changePaths(scene, {}, [&](const std::string& file) {
        return referenceTo(utf8((from / pathFromUtf8(file)).lexically_normal()), folder);
    });
    return scene.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

int merge(const std::vector<Path>& parts, const std::vector<Path>& outputs, Denoiser denoiser, Warnings& warnings) {
    std::vector<Part> opened;
    std::int64_t samples = 0;
    for (const Path& path : parts) {
        within(utf8(path), [&] { opened.push_back(openPart(path)); });
        samples += opened.back().samples;
    }
    const Metadata manifests = keepCommonCryptomatte(opened);
    for (const Part& part : opened) within(utf8(part.path), [&] { checkMatch(opened.front(), part); });
    const RenderNote note{opened[0].note.identity, rangesOf(opened), denoiser != Denoiser::None};
    if (note.isDenoised && std::ranges::count(opened[0].channels, "albedo.R") == 0)
        warnings.emplace_back("parts that are rendered with --layers keep their detail much better under a denoiser");
    const int counted = static_cast<int>(std::clamp<std::int64_t>(samples, 1, limits::samples));

    Json scene;
    Scene settings{.still = {counted, Darkroom::available(denoiser)}};
    Film& film = settings.film;
    within(utf8(parts[0]), [&] {
        scene = parseJson(opened[0].header.metadata[sceneNote], RepeatedKeys::Refuse);
        readFields(JsonNode(scene)["film"], fieldsOf(film));
        readFields(JsonNode(scene)["camera"], fieldsOf(settings.camera));
        if (film.size() != opened[0].header.size) throw Error("it has been resized");
    });
    scene["still"] = {{"samples", counted}};
    if (note.isDenoised) scene["still"]["denoiser"] = nameOf(settings.still.denoiser);
    checkOutputs(outputs, film.size());
    PictureFiles files(
        outputs, film, [&](const Path& folder) { return movedScene(scene, folderOf(parts[0]), folder); }, note,
        manifests);
    writeRows(opened, settings, files);
    return counted;
}

}  // namespace lucida
