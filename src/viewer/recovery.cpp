#include "viewer/recovery.h"

#include <random>

#include "core/user_folders.h"
#include "io/scene/scene_writer.h"

namespace lucida {
namespace {

Path recoveryFolder() {
    return pathOf(UserFolder::State) / "recovery";
}

Path originFileOf(Path file) {
    return file.replace_extension(".origin");
}

}  // namespace

void Leftover::remove() const {
    std::error_code ignored;
    std::filesystem::remove(file, ignored);
    std::filesystem::remove(originFileOf(file), ignored);
}

std::vector<Leftover> findLeftovers() {
    std::multimap<std::filesystem::file_time_type, Leftover, std::greater<>> byAge;
    const auto attempt = [](const auto& work) {
        try {
            work();
        } catch (const std::runtime_error&) {  // there is no such folder, or a running viewer has the lock
            return;
        }
    };
    attempt([&] {
        for (const auto& entry : std::filesystem::directory_iterator(recoveryFolder())) {
            if (extensionOf(entry) != ".json") continue;
            attempt([&] {
                const auto lock = std::make_shared<FileLock>(entry);
                byAge.emplace(entry.last_write_time(), Leftover{entry, readFile(originFileOf(entry)), lock});
            });
        }
    });
    std::vector<Leftover> leftovers;
    for (const auto& entry : byAge) leftovers.push_back(entry.second);
    return leftovers;
}

// Paths in the copy stay absolute, since it lies nowhere near the scene's own files.
void RecoveryFile::startWriting(const Scene& scene, const std::string& origin) {
    written_ = scene;
    sinceWriting_ = Stopwatch();
    if (!own_) {
        std::filesystem::create_directories(recoveryFolder());
        const Path file =
            recoveryFolder() / fmt::format("{:08x}{:08x}.json", std::random_device()(), std::random_device()());
        own_ = Leftover{file, origin, std::make_shared<FileLock>(file)};
    }
    writing_ = startTask([file = own_->file, scene, origin] {
        writeFile(originFileOf(file), origin);
        writeFile(file, sceneText(scene, {}, Names::Lossy));
    });
}

void RecoveryFile::follow(const Scene& scene, const std::string& origin, Warnings& warnings) {
    constexpr double intervalSeconds = 2;
    try {
        if (writing_.isReady()) writing_.take();
        const bool isDue = !writing_.isPending() && (!sinceWriting_ || sinceWriting_->seconds() > intervalSeconds);
        if (isDue && written_ != scene) startWriting(scene, origin);
    } catch (const std::runtime_error& error) {
        if (!std::exchange(hasWarned_, true))
            warnings.push_back(fmt::format("unsaved work is not kept for recovery: {}", error.what()));
    }
}

void RecoveryFile::writeNow(const Scene& scene, const std::string& origin) {
    writing_ = {};
    startWriting(scene, origin);
    writing_.take();
}

void RecoveryFile::remove() {
    writing_ = {};
    if (own_) own_->remove();
    own_.reset();
    written_.reset();
}

}  // namespace lucida
