#pragma once

#include <map>
#include <mutex>

#include "core/content_hash.h"
#include "core/files.h"

namespace lucida {

// The files that something was made from, such as a model with its buffers and textures, as they were when read.
class FilesRead {
public:
    // While it lives, readFile adds to `files` on this thread and its helpers. With null, it adds to nothing.
    class Recording {
    public:
        explicit Recording(FilesRead* files);
        Recording(const Recording&) = delete;
        Recording& operator=(const Recording&) = delete;
        ~Recording();

    private:
        FilesRead* outer_;
    };

    // These two add to the recording that is under way, if there is one.
    static void note(const Path& path, std::string_view bytes);
    // For bytes that another program has made from files which we do not see.
    static void noteConverted(std::string_view bytes);

    // Covers the files' names and contents, but not their folders.
    ContentHash hash() const;
    // Whether any file now holds other bytes. One whose size and time are as they were is not read again.
    bool haveChanged();

private:
    struct Version {
        ContentHash hash = 0;
        std::uint64_t size = 0;
        // Missing if the file was so fresh that it might be written again within the same tick of the clock.
        std::optional<std::filesystem::file_time_type> written;
    };

    static Version versionOf(const Path& path, std::string_view bytes);

    mutable std::mutex mutex_;
    std::map<Path, Version> files_;
    ContentHash converted_ = 0;
};

}  // namespace lucida
