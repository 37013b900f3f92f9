#include "core/files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

#include "core/error.h"
#include "core/files_read.h"
#include "core/text.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;

std::string lastError() {
    return std::generic_category().message(errno);
}

Error unwritable(const Path& path, std::string_view cause) {
    return Error("{}: cannot be written: {}", utf8(path), cause);
}

// Follows links, so that the file is replaced and not the link. Returns nothing for a device or a pipe.
std::optional<Path> replaceable(const Path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::is_directory(status)) throw unwritable(path, "it is a folder");
    if (fs::is_other(status)) return std::nullopt;
    Path resolved = fs::weakly_canonical(fs::absolute(path), error);
    if (error) throw unwritable(path, error.message());
    return resolved;
}

std::uint64_t sizeWithin(const Path& path, std::uint64_t mostBytes) {
    std::error_code error;
    const std::uint64_t size = fs::file_size(path, error);
    if (error) throw Error("cannot be read: {}", error.message());
    if (size > mostBytes) throw Error("it has {} MiB, and the limit is {} MiB", size >> 20, mostBytes >> 20);
    return size;
}

std::string firstBytes(const Path& path, std::uint64_t count) {
    std::string bytes(count, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(count)))
        throw Error("cannot be read: {}", lastError());
    if (bytes.starts_with("version https://git-lfs"))
        throw Error("this is a Git LFS pointer, not the file itself; run `git lfs pull`");
    return bytes;
}

std::string draftPrefix(const Path& destination) {
    return fmt::format(".lucida-{:016x}-", fs::hash_value(destination.filename()));
}

std::optional<Path> findEntry(const Path& folder, const Path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const std::string wanted = lowercase(utf8(name));
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (lowercase(utf8(entry->path().filename())) == wanted) return entry->path();
    }
    return std::nullopt;
}

}  // namespace

Path folderOf(const Path& file) {
    return fs::weakly_canonical(fs::absolute(file).parent_path());
}

std::string extensionOf(const Path& path) {
    return lowercase(utf8(path.extension()));
}

std::uint64_t checkedSize(const Path& path, std::uint64_t mostBytes) {
    const std::uint64_t size = sizeWithin(path, mostBytes);
    firstBytes(path, std::min<std::uint64_t>(size, 64));
    return size;
}

std::string readFile(const Path& path, std::uint64_t mostBytes) {
    std::string bytes = firstBytes(path, sizeWithin(path, mostBytes));
    FilesRead::note(path, bytes);
    return bytes;
}

struct FileBatch::Draft {
    Path name;  // as the user gave it
    std::optional<Path> destination;
    Path path;
    std::ofstream stream;
};

FileBatch::FileBatch() = default;

FileBatch::~FileBatch() {
    std::error_code ignored;
    for (const auto& draft : drafts_) {
        draft->stream.close();  // Windows removes no open file
        if (draft->destination) fs::remove(draft->path, ignored);
    }
}

std::ostream& FileBatch::open(const Path& path) {
    const std::optional<Path> destination = replaceable(path);
    const Path draft = destination ? destination->parent_path() /
                                         fmt::format("{}{:08x}.tmp", draftPrefix(*destination), std::random_device()())
                                   : path;
    drafts_.push_back(std::make_unique<Draft>(Draft{path, destination, draft, std::ofstream(draft, std::ios::binary)}));
    check();
    return drafts_.back()->stream;
}

void FileBatch::check() const {
    for (const auto& draft : drafts_) {
        if (draft->stream) continue;
        // Another thread may have met the error, and errno is its own. What is still buffered meets it again.
        draft->stream.clear();
        if (draft->stream.is_open()) draft->stream.put('\0').flush();
        throw unwritable(draft->name, lastError());
    }
}

void FileBatch::commit() {
    check();
    for (const auto& draft : drafts_) {
        draft->stream.close();
        if (!draft->stream || (draft->destination && !flushToDisk(draft->path)))
            throw unwritable(draft->name, lastError());
    }
    for (const auto& draft : drafts_) {
        std::error_code error;
        if (draft->destination) fs::rename(draft->path, *draft->destination, error);
        if (error) throw unwritable(draft->name, error.message());
    }
}

void writeFile(const Path& path, std::string_view bytes) {
    FileBatch batch;
    batch.open(path) << bytes;
    batch.commit();
}

ScratchFolder::ScratchFolder()
    : path_(fs::temp_directory_path() /
            fmt::format("lucida-{:08x}{:08x}", std::random_device()(), std::random_device()())) {
    std::error_code error;
    if (!fs::create_directory(path_, error)) throw unwritable(path_, error.message());
    fs::permissions(path_, fs::perms::owner_all, error);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

void removeDrafts(const Path& path) {
    const std::optional<Path> destination = replaceable(path);
    if (!destination) return;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(destination->parent_path(), ignored)) {
        if (utf8(entry.path().filename()).starts_with(draftPrefix(*destination))) fs::remove(entry, ignored);
    }
}

void checkWritable(const Path& path) {
    if (replaceable(path)) FileBatch().open(path);
}

std::optional<Path> findFile(const Path& folder, std::string_view reference) {
    std::error_code error;
    if (Path exact = folder / pathFromUtf8(reference); fs::exists(exact, error)) return exact;
    std::string slashed(reference);
    std::ranges::replace(slashed, '\\', '/');
    std::optional<Path> found = folder.empty() ? "." : folder;
    for (const Path& name : pathFromUtf8(slashed)) {
        if (found) found = findEntry(*found, name);
    }
    return found;
}

std::optional<Path> findCompanion(const Path& folder, std::string_view reference) {
    constexpr size_t longestPath = 4096;
    if (reference.empty() || reference.size() > longestPath) return std::nullopt;
    std::error_code error;
    for (size_t slash = 0; slash != std::string_view::npos;) {
        if (auto found = findFile(folder, reference); found && fs::is_regular_file(*found, error)) return found;
        slash = reference.find_first_of("/\\");
        reference.remove_prefix(slash + 1);
    }
    // Model sites move the images into a folder of their own.
    for (const std::string_view place : {"textures/", "../textures/"}) {
        if (auto found = findFile(folder, fmt::format("{}{}", place, reference));
            found && fs::is_regular_file(*found, error))
            return found;
    }
    return std::nullopt;
}

}  // namespace lucida
