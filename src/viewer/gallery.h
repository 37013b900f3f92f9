#pragma once

#include "viewer/file_flow.h"
#include "viewer/viewport.h"

namespace lucida {

// Shows random scenes, one after another as each converges. The document waits meanwhile.
class Gallery {
public:
    void start(uint seed);
    void leave() { scene_.reset(); }
    bool isOn() const { return scene_.has_value(); }
    const Scene& scene() const { return *scene_; }
    uint seed() const { return seed_; }

    // Draws its controls, and moves on when it is time.
    void draw(Widgets& widgets, const Viewport& viewport, FileFlow& files);

private:
    std::optional<Scene> scene_;
    uint seed_ = 0;
    bool pauses_ = false;
    Stopwatch sinceStart_;
};

}  // namespace lucida
