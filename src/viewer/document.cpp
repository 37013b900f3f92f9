#include "viewer/document.h"

#include "core/stop_signal.h"
#include "generate/random_scene.h"
#include "io/scene/dressing.h"
#include "io/scene/picture_notes.h"
#include "io/scene/scene_reader.h"
#include "io/scene/scene_writer.h"
#include "scene/validation.h"
#include "viewer/recent_files.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view randomPrefix = "builtin:random-";

std::string shortName(const std::string& file) {
    return file.substr(file.find_last_of("/\\:") + 1);
}

// As the scene reader spells it, so that a saved scene opens equal.
std::string absoluteName(const std::string& file) {
    if (file.starts_with(builtinPrefix)) return file;
    return utf8((folderOf(pathFromUtf8(file)) / pathFromUtf8(file).filename()).lexically_normal());
}

fs::file_time_type timeOf(const std::string& file) {
    std::error_code ignored;
    return fs::last_write_time(pathFromUtf8(file), ignored);
}

// Changes that kept a material's textures take those of the new model.
std::map<std::string, Material> overridesFor(const Model& next, const Object& object) {
    std::map<std::string, Material> overrides;
    for (const auto& [name, own] : next.materials) {
        if (!object.overrides.contains(name)) continue;
        Material& changed = overrides[name] = object.overrides.at(name);
        if (!changed.textures.empty()) changed.textures = own.textures;
    }
    return overrides;
}

}  // namespace

Document::Document(const std::string& file, const std::vector<std::string>& assignments) {
    openWith(file, assignments);
    receive(takeUnlessStopped(std::move(loading_), [](const Task<Loaded>& /*running*/) {}));
}

bool Document::isSky(const std::string& file) {
    std::error_code ignored;
    const Path path = pathFromUtf8(file);
    return (imageFormatOf(path) && !sceneInPicture(path)) || fs::is_directory(path, ignored) ||
           std::ranges::count(builtinSkies(), file) > 0;
}

std::string Document::nameOfRandom(uint seed) {
    return fmt::format("{}{}", randomPrefix, seed);
}

void Document::load(const std::string& file, std::shared_ptr<Assets> assets, std::function<Scene(Assets&)> read,
                    Arrival arrival) {
    message.clear();
    replaces_ = false;
    arrival_ = std::move(arrival);
    loadingAssets_ = std::move(assets);
    loading_ = startLoading(
        shortName(file), [assets = loadingAssets_, read = std::move(read)] { return read(*assets); }, scene);
}

void Document::open(const std::string& file) {
    const Path path = pathFromUtf8(file);
    const bool isBareModel = !file.starts_with(builtinPrefix) && !isSceneFile(path) && !imageFormatOf(path);
    const bool keepsSky = isBareModel && !chosenSky_.empty() && scene.sky.file == chosenSky_;
    openWith(file, keepsSky ? std::vector{"sky.file=" + chosenSky_} : std::vector<std::string>());
}

void Document::openWith(const std::string& file, const std::vector<std::string>& assignments) {
    const auto assets = std::make_shared<Assets>(Assets::Splitting::Always);
    const auto isFramedModel = std::make_shared<bool>();
    const auto read = [=](Assets& from) {
        if (file.starts_with(randomPrefix))
            return randomScene(static_cast<uint>(std::strtoul(file.c_str() + randomPrefix.size(), nullptr, 10)));
        SceneDraft draft = openScene(file, from);
        applyAssignments(draft, assignments);
        finishScene(draft, file);
        *isFramedModel = draft.isBareModel() && draft.framing() == Framing::Whole;
        dressBareModel(draft, assignments);
        return draft.scene();
    };
    load(file, assets, read, [=, this, written = timeOf(file)](Scene loaded) {
        begin(std::move(loaded), assets, file, written);
        assignments_ = assignments;
        news_.isFramedModel = *isFramedModel;
    });
    replaces_ = hasFailedToOpen_ = true;
}

void Document::begin(Scene opened, std::shared_ptr<Assets> assets, const std::string& file,
                     fs::file_time_type written) {
    scene = original_ = saved_ = settled_ = std::move(opened);
    history_ = UndoHistory(scene);
    assets_ = std::move(assets);
    assignments_.clear();
    written_ = adopted_ = written;
    nameAfter(file);
    news_.isAnotherScene = true;
    hasFailedToOpen_ = false;
}

void Document::recover(const Leftover& leftover) {
    const auto assets = std::make_shared<Assets>(Assets::Splitting::Always);
    const auto read = [file = utf8(leftover.file)](Assets& from) { return loadScene(file, {}, from); };
    load(leftover.origin, assets, read, [=, this](Scene loaded) {
        begin(std::move(loaded), assets, leftover.origin, timeOf(leftover.origin));
        saved_ = {};
        // If the scene's own file has been written since, saving must ask before it replaces that.
        if (written_ > timeOf(utf8(leftover.file))) adopted_ = {};
        recovery_.writeNow(scene, origin_);
        leftover.remove();
        message = "Recovered the unsaved work on " + name_;
    });
    replaces_ = true;
}

void Document::guardUnsavedWork() {
    if (!isModified()) return recovery_.remove();
    Warnings warnings;
    recovery_.follow(scene, origin_, warnings);
    warn(warnings);
}

void Document::close(bool keepsUnsavedWork) {
    try {
        settleEdits();
        keepsUnsavedWork&& isModified() ? recovery_.writeNow(scene, origin_) : recovery_.remove();
    } catch (const std::runtime_error& error) {
        warn({error.what()});
    }
}

void Document::setSky(const std::string& file) {
    const auto read = [file](Assets& assets) {
        const std::string name = absoluteName(file);
        assets.lookAgain(name);
        return Scene{.sky = {.file = name, .image = assets.sky(name)}};
    };
    load(file, assets_, read, [this](Scene loaded) {
        scene.sky.file = chosenSky_ = loaded.sky.file;
        scene.sky.image = std::move(loaded.sky.image);
        scene.sky.sun.reset();
        if (!chosenSky_.starts_with(builtinPrefix)) noteRecentFile(chosenSky_);
    });
}

void Document::addModel(const std::string& file) {
    const auto read = [file](Assets& assets) {
        Object object{.shape = Shape::Model, .file = absoluteName(file)};
        assets.lookAgain(object.file);
        object.model = assets.model(object);
        return Scene{.objects = {object}};
    };
    load(file, assets_, read, [this](Scene loaded) {
        news_.addedObject = scene.objects.size();
        scene.objects.push_back(std::move(loaded.objects[0]));
    });
}

void Document::loadImage(const std::string& file, std::optional<Slot> slot,
                         const std::function<void(const ImageMap&)>& take) {
    const auto map = std::make_shared<ImageMap>();
    const auto read = [=](Assets& assets) {
        map->file = absoluteName(file);
        assets.lookAgain(map->file);
        map->image = assets.texture(map->file, slot);
        return Scene();
    };
    load(file, assets_, read, [=, this](const Scene& /*empty*/) {
        renewImages(map->file);
        take(*map);
    });
}

void Document::loadProfile(const std::string& file, const std::function<void(const ImageMap&)>& take) {
    const auto profile = std::make_shared<ImageMap>();
    const auto read = [=](Assets& assets) {
        profile->image = assets.profile(profile->file = absoluteName(file));
        return Scene();
    };
    load(file, assets_, read, [=](const Scene& /*empty*/) { take(*profile); });
}

// A file stands for one image in a saved scene, so what already shows this file must show its new pixels too.
void Document::renewImages(const std::string& file) {
    const auto renew = [&](auto& holder, std::optional<Slot> slot) {
        if (holder.file == file) holder.image = assets_->texture(file, slot);
    };
    const auto renewMaps = [&](std::map<std::string, Material>& materials) {
        for (auto& [name, material] : materials) {
            for (auto& [slot, map] : material.maps) renew(map, slot);
        }
    };
    renewMaps(scene.materials);
    for (Light& light : scene.lights) {
        if (light.map == file) light.image = assets_->texture(file, Slot::Emission);
    }
    for (Object& object : scene.objects) {
        renewMaps(object.overrides);
        for (Label& label : object.labels) renew(label, std::nullopt);
    }
}

void Document::wear(const std::string& look) {
    scene = edited(scene, {Edit::ofLook(look)}, *assets_);
}

void Document::startFrom(const Camera& camera) {
    scene.camera = saved_.camera = camera;
    history_ = UndoHistory(scene);
}

void Document::changeModel(size_t index, const Object& wanted) {
    nextChange_ = isLoading() ? std::optional(std::pair(index, wanted)) : std::nullopt;
    if (nextChange_) return;
    const auto read = [object = wanted](Assets& assets) mutable {
        object.model = assets.model(object);
        object.material.clear();
        object.parts.clear();
        object.labels.clear();
        return Scene{.objects = {object}};
    };
    load(wanted.file, assets_, read, [this, index](const Scene& loaded) {
        const Object& next = loaded.objects[0];
        if (index >= scene.objects.size() || scene.objects[index].file != next.file) return;
        Object& object = scene.objects[index];
        object.overrides = overridesFor(*next.model, object);
        std::tie(object.model, object.variant, object.smooth, object.smoothAngle, object.subdivide, object.animation,
                 object.time) = std::tie(next.model, next.variant, next.smooth, next.smoothAngle, next.subdivide,
                                         next.animation, next.time);
    });
}

void Document::receive(Loaded loaded) {
    news_.hasLoaded = true;
    news_.trees = loaded.trees;
    std::exchange(arrival_, {})(std::move(loaded.scene));
    warn(loadingAssets_->takeWarnings());
}

Document::News Document::poll() {
    try {
        if (loading_.isReady()) receive(loading_.take());
    } catch (const Cancelled&) {
        message = "Loading was cancelled.";
    } catch (const std::bad_alloc&) {
        warn({"There is not enough memory to load it."});
    } catch (const std::exception& error) {
        warn({error.what()});
    }
    if (const auto change = nextChange_; change && !isLoading()) changeModel(change->first, change->second);
    if (!isLoading() && !sceneFile_.empty() && sinceCheck_.seconds() > 0.25) reloadIfChanged();
    return std::exchange(news_, {});
}

// Having looked around is no reason not to, as long as the file leaves the camera alone.
void Document::reloadIfChanged() {
    sinceCheck_ = {};
    const fs::file_time_type written = timeOf(sceneFile_);
    if (written == fs::file_time_type::min() || std::exchange(written_, written) == written) return;
    const auto assets = std::make_shared<Assets>(Assets::Splitting::Always);
    const auto read = [file = sceneFile_, changes = assignments_](Assets& from) {
        return loadScene(file, changes, from);
    };
    load(sceneFile_, assets, read, [this, assets, written](Scene loaded) {
        if (written_ != written) return;  // it has been saved meanwhile
        Scene unedited = saved_;
        const bool keepsCamera = loaded.camera == saved_.camera;
        if (keepsCamera) unedited.camera = scene.camera;
        if (scene != unedited)
            return warn({name_ + " has changed on disk. Your edits are kept; File > Revert loads it."});
        endGesture();
        become(saved_ = std::move(loaded));
        adopted_ = written;
        if (keepsCamera) scene.camera = unedited.camera;
        assets_ = assets;
        message = "Reloaded " + name_;
    });
}

void Document::nameAfter(const std::string& file) {
    sceneFile_ = isSceneFile(pathFromUtf8(file)) ? absoluteName(file) : "";
    origin_ = absoluteName(file);
    name_ = shortName(file);
    if (!file.starts_with(builtinPrefix)) noteRecentFile(file);
}

bool Document::save(const std::string& file) {
    settleEdits();
    try {
        saveScene(scene, pathFromUtf8(file));
    } catch (const std::exception& error) {
        warn({error.what()});
        return false;
    }
    saved_ = scene;
    assignments_.clear();
    written_ = adopted_ = timeOf(file);
    nameAfter(file);
    message = "Saved " + file;
    return true;
}

bool Document::hasChangedOnDisk() const {
    const fs::file_time_type written = timeOf(sceneFile_);
    return written != fs::file_time_type::min() && written != adopted_;
}

void Document::become(Scene next) {
    news_.hasRenumbered |= next.objects.size() != scene.objects.size() || next.lights.size() != scene.lights.size();
    scene = std::move(next);
}

void Document::settleEdits() {
    if (scene == settled_) return;
    settleEdit(scene, settled_);
    settled_ = scene;
}

void Document::endGesture() {
    settleEdits();
    history_.record(scene);
}

void Document::undo() {
    endGesture();
    become(history_.undo());
}

void Document::redo() {
    endGesture();
    become(history_.redo());
}

void Document::warn(const Warnings& warnings) {
    for (const std::string& warning : warnings) {
        fmt::print(stderr, "lucida: warning: {}\n", warning);
        message = warning;
    }
}

}  // namespace lucida
