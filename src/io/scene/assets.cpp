#include "io/scene/assets.h"

#include <set>
#include <utility>

#include "core/text.h"
#include "io/ies.h"
#include "io/image/image_reader.h"
#include "scene/maps.h"
#include "scene/parts.h"
#include "scene/shading_frames.h"
#include "scene/subdivision.h"

namespace lucida {
namespace {

Image domeOf(const Path& model, Warnings& warnings) {
    Warnings ofModel;  // They are given where the model is an object.
    const std::optional<Model::Dome> dome = readModel(model, "", ofModel).dome;
    if (!dome || !dome->picture) throw Error("it has no dome light with an image");
    Image image = decodeSky({{"its dome light", *dome->picture}}, warnings);
    for (vec3& pixel : image.pixels) pixel *= vec3(dome->color);
    return image;
}

}  // namespace

size_t animationOf(const Object& object, const Model& model) {
    std::vector<std::string_view> names;
    for (const Model::Animation& animation : model.animations) names.emplace_back(animation.name);
    if (names.empty()) throw Error("{}: it has no animation", object.file);
    if (object.animation.empty()) return 0;
    if (const auto found = std::ranges::find(names, object.animation); found != names.end())
        return found - names.begin();
    for (size_t i = 0; i < names.size(); ++i) {
        const std::string choice = lowercase(trimmed(object.animation));
        if (choice == std::to_string(i) || (choice == "all" && names[i] == choice)) return i;
    }
    throw Error("{}: it has no animation \"{}\" among its {}; {}", object.file, excerpt(object.animation), names.size(),
                alternatives(object.animation, names));
}

template <class Asset, class Read>
std::shared_ptr<const Asset> Assets::load(const Name& name, const Read& read) {
    {
        const std::scoped_lock lock(mutex_);
        if (const AssetHold known = sources_[name].asset.lock()) return std::static_pointer_cast<const Asset>(known);
    }
    const std::string& file = std::get<0>(name);
    const auto files = std::make_shared<FilesRead>();
    const FilesRead::Recording recording(files.get());
    Warnings warnings;
    auto asset = std::make_shared<const Asset>(within(file, [&] { return read(warnings); }));

    const std::scoped_lock lock(mutex_);
    sources_[name] = {asset, files};
    hashes_[asset.get()] = {asset, files->hash()};
    if (file.starts_with(builtinPrefix)) builtins_.push_back(asset);
    std::set<std::string_view> said;
    for (const std::string& warning : warnings) {
        if (said.insert(warning).second) warnings_.push_back(fmt::format("{}: {}", file, warning));
    }
    dropExpired();
    return asset;
}

// What is derived keeps its original alive, so the original's address is a safe key, and another pose or another
// slot's image needs no second reading of the file. `make` returns nothing if the original will do as it is.
template <class Asset, class Make>
std::shared_ptr<const Asset> Assets::derive(const std::shared_ptr<const Asset>& original, std::string how,
                                            const Make& make) {
    const std::pair<const void*, std::string> key(original.get(), std::move(how));
    {
        const std::scoped_lock lock(mutex_);
        if (const AssetHold known = derived_[key].lock()) return std::static_pointer_cast<const Asset>(known);
    }
    std::optional<Asset> made = make();
    std::shared_ptr<const Asset> asset = original;
    if (made) {
        const auto both = std::make_shared<std::pair<Asset, AssetHold>>(std::move(*made), original);
        asset = {both, &both->first};
    }
    const ContentHash hash = sourceHashOf(original.get());
    const std::scoped_lock lock(mutex_);
    derived_[key] = asset;
    hashes_[asset.get()] = {asset, hash};
    dropExpired();
    return asset;
}

// Only when the tables have doubled, so that adding many assets takes linear time.
void Assets::dropExpired() {
    if (hashes_.size() + sources_.size() + derived_.size() < nextSweep_) return;
    std::erase_if(sources_, [](const auto& entry) { return entry.second.asset.expired(); });
    std::erase_if(derived_, [](const auto& entry) { return entry.second.expired(); });
    std::erase_if(hashes_, [](const auto& entry) { return entry.second.asset.expired(); });
    nextSweep_ = 2 * (hashes_.size() + sources_.size() + derived_.size());
}

// Mesh by mesh, so that the poses of a model share the smoothed meshes that do not bend.
std::shared_ptr<const Model> Assets::smoothedModel(const std::shared_ptr<const Model>& model, float degrees) {
    const std::string how = fmt::format("smoothed to {}", degrees);
    return derive(model, how, [&] {
        Model result = *model;
        for (Model::Piece& piece : result.pieces)
            piece.mesh = derive(piece.mesh, how, [&] { return smoothed(*piece.mesh, degrees); });
        return result;
    });
}

std::shared_ptr<const Model> Assets::subdividedModel(const std::shared_ptr<const Model>& model,
                                                     std::optional<int> levels) {
    return derive(model, fmt::format("subdivided {}", levels.value_or(-1)), [&]() -> std::optional<Model> {
        const std::map<const Mesh*, int> plan = planSubdivision(*model, levels);
        if (plan.empty()) return std::nullopt;
        Model result = *model;
        for (Model::Piece& piece : result.pieces) {
            if (!plan.contains(piece.mesh.get())) continue;
            const int own = plan.at(piece.mesh.get());
            piece.mesh =
                derive(piece.mesh, fmt::format("subdivided {}", own), [&] { return subdivided(*piece.mesh, own); });
        }
        return result;
    });
}

std::shared_ptr<const Model> Assets::model(const Object& object) {
    const auto read = [&](Warnings& warnings) {
        if (object.file.starts_with(builtinPrefix)) return parseObj(builtinModelText(object.file), {}, warnings);
        return readModel(pathFromUtf8(object.file), object.variant, warnings);
    };
    auto model = namesArrays(object.file) ? arrayModel(object.file)
                                          : load<Model>({object.file, Kind::Model, object.variant}, read);
    if (object.time) {
        const size_t animation = animationOf(object, *model);
        model = derive(model, fmt::format("animation {} at {}", animation, *object.time),
                       [&] { return within(object.file, [&] { return model->posed(animation, *object.time); }); });
    }
    model = within(object.file, [&] { return subdividedModel(model, object.subdivide); });
    if (object.smooth) model = smoothedModel(model, object.smoothAngle);
    const bool namesParts = !object.parts.empty() ||
                            std::ranges::any_of(object.labels, [](const Label& label) { return !label.part.empty(); });
    return namesParts || splitting_ == Splitting::Always ? split(model) : model;
}

std::shared_ptr<const Model> Assets::split(const std::shared_ptr<const Model>& model) {
    if (model->pieces.size() != 1 || model->pieces[0].mesh->parts.empty()) return model;
    return derive(model, "split", [&] { return splitByParts(*model); });
}

std::shared_ptr<const Image> Assets::sky(const std::string& file) {
    return load<Image>({file, Kind::Sky, ""}, [&](Warnings& warnings) {
        if (isModelFile(pathFromUtf8(file))) return domeOf(pathFromUtf8(file), warnings);
        return file.starts_with(builtinPrefix) ? decodeSky(builtinSkyFiles(file), warnings)
                                               : readSky(pathFromUtf8(file), warnings);
    });
}

std::uint64_t Assets::textureBytesInUse() const {
    const std::scoped_lock lock(mutex_);
    std::uint64_t bytes = 0;
    for (const auto& [name, source] : sources_) {
        const auto image = std::static_pointer_cast<const TextureImage>(
            std::get<1>(name) == Kind::Texture ? source.asset.lock() : nullptr);
        if (image)
            bytes +=
                std::visit([](const auto& raster) { return std::span(raster.pixels).size_bytes(); }, image->raster);
    }
    return bytes;
}

std::shared_ptr<const TextureImage> Assets::texture(const std::string& file, std::optional<Slot> slot) {
    constexpr std::uint64_t mostBytes = 4 * limits::textureBytes;
    const auto read = [&](Warnings& /*none*/) {
        if (file.starts_with(builtinPrefix)) return TextureImage{builtinPattern(file)};
        const std::string bytes = readFile(pathFromUtf8(file));
        if (textureBytesInUse() + decodedBytes(bytes) > mostBytes)
            throw Error("with it, the maps and labels decode to more than the limit of {} MiB", mostBytes >> 20);
        return decodeTexture(bytes);
    };
    const auto image = namesArrays(file) ? arrayImage(file) : load<TextureImage>({file, Kind::Texture, ""}, read);
    return derive(image, slot ? fmt::format("slot {}", static_cast<int>(*slot)) : "label",
                  [&] { return slot ? adaptedTo(*slot, *image) : withColorsBled(*image); });
}

std::shared_ptr<const TextureImage> Assets::profile(const std::string& file) {
    return load<TextureImage>({file, Kind::Profile, ""}, [&](Warnings& warnings) {
        return parseIes(readFile(pathFromUtf8(file), limits::sceneFileBytes), warnings);
    });
}

void Assets::lookAgain(const std::string& file) {
    std::unique_lock lock(mutex_);
    std::vector<std::pair<Name, Source>> uses;
    for (auto use = sources_.lower_bound({file, Kind::Model, ""});
         use != sources_.end() && std::get<0>(use->first) == file; ++use)
        uses.emplace_back(*use);
    lock.unlock();
    std::erase_if(uses, [](const auto& use) { return use.second.asset.expired() || !use.second.files->haveChanged(); });
    lock.lock();
    for (const auto& [name, source] : uses) sources_.erase(name);
}

ContentHash Assets::sourceHashOf(const void* asset) const {
    const std::scoped_lock lock(mutex_);
    const auto found = hashes_.find(asset);
    return found != hashes_.end() && !found->second.asset.expired() ? found->second.hash : 0;
}

void Assets::warn(std::string warning) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(std::move(warning));
}

Warnings Assets::takeWarnings() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(warnings_, {});
}

}  // namespace lucida
