#pragma once

#include "render/darkroom.h"
#include "render/overview.h"
#include "render/renderer.h"

namespace lucida {

// Adds what a History needs. A device that has the time also `refines` the cues of pixels with fine detail.
Request withHistory(Request request, bool refines);

// Makes a clean picture from the few samples of a moving picture's frame and from the frames before it. The renderer's
// layers are only read, so accumulation is the same with and without it. shaders/history has the method.
class History {
public:
    // From this many samples on, the picture is the renderer's alone.
    static constexpr int fadedAt = 64;

    // Call it whenever accumulation restarts. What was last joined becomes the past.
    void beginFrame(const Scene& scene, float share);
    // Starts the darkroom on a picture of the renderer's samples so far and the past. The renderer needs a request made
    // by withHistory, and must be at the end of a pass. As its samples grow, first the past fades out and then, unless
    // the picture `staysDenoised`, the filter does.
    void develop(const Renderer& renderer, Darkroom& darkroom, bool staysDenoised);
    // Forgets the past, and frees its memory. The darkroom must not be at work on it.
    void clear();

private:
    struct Frame {
        Scene scene;
        std::optional<gl::Texture> slices;  // as history/frames.glsl lists them
        bool isJoined = false;
    };
    // What the steps of one picture hand on to each other.
    struct Scratch {
        gl::Texture comparisons;
        std::array<gl::Texture, 2> signals;
    };

    float exposureOf(const Layers& layers);
    void makeRoom(ivec2 size, bool hasMatte);
    void queueJoining(Steps& steps, const gl::Bindings& shared, const gl::Texture& result);
    void queueFiltering(Steps& steps, const gl::Bindings& shared, const gl::Texture& result);

    Frame past_;
    Frame present_;
    std::optional<Scratch> scratch_;
    bool hasMatte_ = false;
    Film film_;
    Overview overview_;
    float share_ = 1;
    int framesSinceEdit_ = 0;  // an edit is a change to more than the camera
    vec4 lenses_{0};
    gl::Table motions_{"motions"};
    uint lastMotion_ = 0;
};

}  // namespace lucida
