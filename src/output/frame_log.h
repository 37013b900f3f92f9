#pragma once

#include <set>

#include "core/files.h"
#include "scene/scene.h"

namespace lucida {

// The checkpoint of a sequence: which frames are finished. With an empty path it keeps nothing.
class FrameLog {
public:
    // `plan` describes the sequence in words. Throws, saying what differs, if the file is of another scene or plan.
    FrameLog(Path path, const Scene& firstFrame, std::string plan);

    bool has(int frame, const std::vector<Path>& outputs) const;
    void add(int frame);

private:
    Path path_;
    std::string identity_;
    std::string plan_;
    std::set<int> frames_;
};

}  // namespace lucida
