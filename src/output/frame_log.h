#pragma once

#include <map>

#include "core/content_hash.h"
#include "core/files.h"
#include "scene/scene.h"

namespace lucida {

// The checkpoint of a sequence: which frames are finished. With an empty path it keeps nothing.
class FrameLog {
public:
    // `plan` describes the sequence in words. Throws, saying what differs, if the file is of another scene or plan.
    FrameLog(Path path, const Scene& firstFrame, std::string plan);

    bool has(int frame) const { return frames_.contains(frame); }
    // The fingerprint of the scene that a finished frame shows. Logs of version 0.1 have none.
    std::optional<ContentHash> fingerprintOf(int frame) const { return frames_.at(frame); }
    void add(int frame, ContentHash fingerprint);

private:
    Path path_;
    std::string identity_;
    std::string plan_;
    std::map<int, std::optional<ContentHash>> frames_;
};

}  // namespace lucida
