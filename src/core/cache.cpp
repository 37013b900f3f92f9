#include "core/cache.h"

#include <cstdlib>
#include <map>

#include "core/error.h"
#include "core/files_read.h"
#include "core/user_folders.h"

namespace lucida::cache {
namespace {

constexpr size_t mostEntries = 500;

Path entryPath(std::string_view kind, std::string_view key) {
    return pathOf(UserFolder::Cache) / kind /
           fmt::format("{:016x}-{:x}", std::hash<std::string_view>()(key), key.size());
}

// Keeps the entries that were used last.
void makeRoom(const Path& folder) {
    std::multimap<std::filesystem::file_time_type, std::filesystem::directory_entry, std::greater<>> entries;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        entries.emplace(entry.last_write_time(), entry);
    size_t count = 0;
    std::uint64_t bytes = 0;
    for (const auto& [used, entry] : entries) {
        bytes += entry.file_size();
        if (++count > mostEntries || bytes > limits::cacheBytes) std::filesystem::remove(entry);
    }
}

}  // namespace

std::optional<std::string> read(std::string_view kind, std::string_view key) {
    try {
        const FilesRead::Recording noSourceFile(nullptr);
        std::error_code ignored;
        last_write_time(entryPath(kind, key), std::filesystem::file_time_type::clock::now(), ignored);
        return readFile(entryPath(kind, key));
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

bool write(std::string_view kind, std::string_view key, std::string_view bytes) {
    if (bytes.size() > limits::cacheBytes / 2) return false;
    try {
        const Path path = entryPath(kind, key);
        std::filesystem::create_directories(path.parent_path());
        writeFile(path, bytes);
        makeRoom(path.parent_path());
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

}  // namespace lucida::cache
