#pragma once

#include "core/content_hash.h"
#include "core/files.h"
#include "scene/scene.h"

namespace lucida {

bool isMovieFile(const Path& path);  // by its name

// A sequence as one MP4, WebM or GIF. Its frames wait as PNGs in a folder beside it, where a later run of the same
// sequence finds them.
class Movie {
public:
    // `plan` is all that decides the frames besides the first one's scene. Throws unless ffmpeg can make the file.
    Movie(Path file, const Scene& first, const std::string& plan, double framesPerSecond);

    const Path& file() const { return file_; }
    const Path& folder() const { return folder_; }
    Path framePath(int frame) const { return folder_ / (std::to_string(frame) + ".png"); }

    // Whether an earlier run has left this frame whole, and of a scene with this fingerprint.
    bool hasFrame(int frame, const std::function<ContentHash()>& fingerprint) const;
    // Call it before a frame is rendered.
    void expectFrame(int frame, ContentHash fingerprint) const;

    void encode(const std::vector<int>& frames) const;
    void removeFrames() const;

private:
    Path fingerprintPath(int frame) const { return framePath(frame).replace_extension(".scene"); }

    Path file_;
    Path folder_;
    ivec2 size_;
    double framesPerSecond_;
    bool hasAlpha_;
};

}  // namespace lucida
