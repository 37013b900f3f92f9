#pragma once

#include "core/error.h"
#include "core/files.h"
#include "core/stopwatch.h"
#include "core/task.h"
#include "scene/scene.h"

namespace lucida {

// Unsaved work that a viewer left behind when it was killed or crashed. While this lives, no other viewer offers it.
struct Leftover {
    Path file;           // a scene file
    std::string origin;  // the file that the work was opened from
    std::shared_ptr<FileLock> lock;

    void remove() const;
};

// The latest comes first.
std::vector<Leftover> findLeftovers();

// Keeps a copy of a viewer's unsaved work in the user's state folder. The copy is locked while the viewer runs, which
// is how the next start tells a leftover from the work of another window.
class RecoveryFile {
public:
    RecoveryFile() = default;
    RecoveryFile(const RecoveryFile&) = delete;
    RecoveryFile& operator=(const RecoveryFile&) = delete;

    // Call it every frame. It writes in the background, and at most every other second.
    void follow(const Scene& scene, const std::string& origin, Warnings& warnings);
    // Throws if it cannot be written.
    void writeNow(const Scene& scene, const std::string& origin);
    void remove();

private:
    void startWriting(const Scene& scene, const std::string& origin);

    std::optional<Leftover> own_;
    std::optional<Scene> written_;
    std::optional<Stopwatch> sinceWriting_;
    bool hasWarned_ = false;
    Task<void> writing_;
};

}  // namespace lucida
