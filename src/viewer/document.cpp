#include "viewer/document.h"

#include "io/image_writer.h"
#include "io/scene_reader.h"
#include "io/scene_writer.h"

namespace lucida {

Document::Document(const std::string& file, const std::vector<std::string>& assignments) {
    adopt(load(file, assignments));
}

bool Document::isSky(const std::string& file) {
    std::error_code ignored;
    const Path path = pathFromUtf8(file);
    return imageFormatOf(path) || std::filesystem::is_directory(path, ignored) ||
           std::ranges::count(builtinSkies(), file) > 0;
}

Document::Loaded Document::load(const std::string& file, const std::vector<std::string>& assignments) {
    Assets assets;
    Scene scene = loadScene(file, assignments, assets);
    return {file, std::move(scene), assets.takeWarnings()};
}

void Document::startOpening(const std::string& file) {
    message = "Loading " + file;
    loading_ = std::async(std::launch::async, [file] {
        if (!isSky(file)) return load(file, {});
        Assets assets;
        Loaded loaded{file.starts_with(builtinPrefix)
                          ? file
                          : utf8(std::filesystem::weakly_canonical(std::filesystem::absolute(pathFromUtf8(file))))};
        loaded.scene.sky.image = assets.sky(loaded.file);
        loaded.warnings = assets.takeWarnings();
        return loaded;
    });
}

bool Document::finishOpening() {
    if (!isLoading() || loading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    message.clear();
    try {
        Loaded loaded = loading_.get();
        if (!isSky(loaded.file)) {
            adopt(std::move(loaded));
            return true;
        }
        scene.sky.file = loaded.file;
        scene.sky.image = loaded.scene.sky.image;
        warn(loaded.warnings);
    } catch (const std::exception& error) {
        warn({error.what()});
    }
    return false;
}

void Document::adopt(Loaded loaded) {
    scene = saved_ = std::move(loaded.scene);
    history_ = History(scene);
    nameAfter(loaded.file);
    warn(loaded.warnings);
}

void Document::nameAfter(const std::string& file) {
    sceneFile_ = isSceneFile(pathFromUtf8(file)) ? file : "";
    name_ = file.substr(file.find_last_of("/\\:") + 1);
}

bool Document::save(const std::string& file) {
    try {
        saveScene(scene, pathFromUtf8(file));
    } catch (const std::exception& error) {
        warn({fmt::format("{}: {}", file, error.what())});
        return false;
    }
    saved_ = scene;
    nameAfter(file);
    message = "Saved " + file;
    return true;
}

void Document::undo() {
    endGesture();
    scene = history_.undo();
}

void Document::redo() {
    endGesture();
    scene = history_.redo();
}

void Document::warn(const Warnings& warnings) {
    for (const std::string& warning : warnings) {
        fmt::print(stderr, "lucida: warning: {}\n", warning);
        message = warning;
    }
}

}  // namespace lucida
