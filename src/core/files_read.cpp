#include "core/files_read.h"

#include <set>

#include "core/error.h"
#include "core/progress.h"

namespace lucida {

FilesRead::Recording::Recording(FilesRead* files) : outer_(exchangeFilesRead(files)) {}

FilesRead::Recording::~Recording() {
    exchangeFilesRead(outer_);
}

FilesRead::Version FilesRead::versionOf(const Path& path, std::string_view bytes) {
    constexpr std::chrono::seconds coarsestTick(2);  // FAT's
    std::error_code error;
    const auto written = std::filesystem::last_write_time(path, error);
    const bool isSettled = !error && std::filesystem::file_time_type::clock::now() - written > coarsestTick;
    return {hashOf(bytes), bytes.size(), isSettled ? std::optional(written) : std::nullopt};
}

void FilesRead::note(const Path& path, std::string_view bytes) {
    FilesRead* files = currentTask().filesRead;
    if (files == nullptr) return;
    const Version version = versionOf(path, bytes);
    const std::scoped_lock lock(files->mutex_);
    files->files_[std::filesystem::absolute(path)] = version;
}

void FilesRead::noteConverted(std::string_view bytes) {
    FilesRead* files = currentTask().filesRead;
    if (files == nullptr) return;
    const std::scoped_lock lock(files->mutex_);
    files->converted_ = hashOf(bytes, files->converted_);
}

ContentHash FilesRead::hash() const {
    const std::scoped_lock lock(mutex_);
    std::set<std::pair<std::string, ContentHash>> byName;
    for (const auto& [path, version] : files_) byName.emplace(utf8(path.filename()), version.hash);
    ContentHash all = converted_;
    for (const auto& [name, content] : byName) all = hashOf(name, all ^ content);
    return all;
}

bool FilesRead::haveChanged() {
    const Recording none(nullptr);
    const std::scoped_lock lock(mutex_);
    for (auto& [path, version] : files_) {
        std::error_code error;
        if (std::filesystem::file_size(path, error) != version.size) return true;
        if (std::filesystem::last_write_time(path, error) == version.written) continue;
        try {
            const Version now = versionOf(path, readFile(path));
            if (now.hash != version.hash) return true;
            version = now;
        } catch (const Error&) {
            return true;
        }
    }
    return false;
}

}  // namespace lucida
