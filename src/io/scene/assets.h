#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/files_read.h"
#include "io/model/model_reader.h"
#include "io/scene/array_assets.h"
#include "io/scene/builtins.h"

namespace lucida {

// The place among the model's animations of the one that the object names. Throws if there is none.
size_t animationOf(const Object& object, const Model& model);

// The store of models, skies and textures. It loads each once, however often it is named, but owns none: an asset is
// freed with the last scene that uses it. While an asset is in use, its file is not read again unless `lookAgain` asks
// for that, so saving a file changes no render that is under way. Errors and warnings name the file. Several threads
// may use one store.
class Assets {
public:
    // When a model gets a mesh for each part. An editor needs that before the first change to a part.
    enum class Splitting { IfChanged, Always };
    Assets() = default;
    explicit Assets(Splitting splitting) : splitting_(splitting) {}

    // The model that the object's file and its other keys ask for: its variant, pose, subdivision, normals and parts.
    std::shared_ptr<const Model> model(const Object& object);
    // With a mesh for each part.
    std::shared_ptr<const Model> split(const std::shared_ptr<const Model>& model);
    std::shared_ptr<const TextureImage> profile(const std::string& file);
    std::shared_ptr<const Image> sky(const std::string& file);
    // The image as this slot of a material reads it; without a slot, as a label does.
    std::shared_ptr<const TextureImage> texture(const std::string& file, std::optional<Slot> slot);

    // If the file, or one that it refers to, has changed since it was read, the next request reads it again.
    void lookAgain(const std::string& file);
    // A hash of all the files that an asset of this store was made from; 0 for a built-in or a stranger.
    ContentHash sourceHashOf(const void* asset) const;

    void warn(std::string warning);
    Warnings takeWarnings();

private:
    enum class Kind { Model, Sky, Texture, Profile };
    using Name = std::tuple<std::string, Kind, std::string>;  // the file, its use, and a model's variant
    struct Source {
        std::weak_ptr<const void> asset;
        std::shared_ptr<FilesRead> files;
    };
    struct SourceHash {
        std::weak_ptr<const void> asset;
        ContentHash hash = 0;
    };

    template <class Asset, class Read>
    std::shared_ptr<const Asset> load(const Name& name, const Read& read);
    template <class Asset, class Make>
    std::shared_ptr<const Asset> derive(const std::shared_ptr<const Asset>& original, std::string how,
                                        const Make& make);
    std::shared_ptr<const Model> smoothedModel(const std::shared_ptr<const Model>& model, float degrees);
    std::shared_ptr<const Model> subdividedModel(const std::shared_ptr<const Model>& model, std::optional<int> levels);
    std::uint64_t textureBytesInUse() const;
    void dropExpired();

    Splitting splitting_ = Splitting::IfChanged;
    mutable std::mutex mutex_;  // for the members below; it is not held while a file is read
    std::map<Name, Source> sources_;
    std::map<std::pair<const void*, std::string>, std::weak_ptr<const void>> derived_;
    std::map<const void*, SourceHash> hashes_;
    std::vector<AssetHold> builtins_;  // few and small, and slow to make again
    size_t nextSweep_ = 0;
    Warnings warnings_;
};

}  // namespace lucida
