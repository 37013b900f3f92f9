#pragma once

#include "render/renderer.h"
#include "render/steps.h"

namespace lucida {

// Adds what a Steadier needs.
Request withSteadying(Request request);

// Keeps the denoised frames of a film from shimmering. Before denoising, a frame's edges, textures and reflections are
// replaced by those of finer cues. Afterwards, its remaining light is blended with that of the frames before it. Those
// are kept as they were before their own blending, so a frame depends on `reach` others at most, and is the same
// whichever frame a run began with. shaders/steady has the method.
class Steadier {
public:
    static constexpr int reach = 3;

    bool has(int frame) const { return frames_.contains(frame) && frames_.at(frame).isWhole; }
    // The next picture is this frame. It is blended with those of the frames before it that are kept. `size` is
    // that of its layers.
    void turnTo(int frame, const Scene& scene, ivec2 size);
    // Frees all memory. The darkroom must not be at work on it.
    void clear();

    // For the darkroom. The first returns the layers that are to be denoised in place of the renderer's.
    const Layers& queueRefining(Steps& steps, const Layers& layers);
    // This one changes the denoiser's results in place. There are `shadows` only if there is a matte.
    void queueBlending(Steps& steps, const Layers& layers, const gl::Texture& denoised, const gl::Texture* shadows);

private:
    struct Frame {
        Scene scene;
        gl::Texture light;
        gl::Texture surfaces;
        gl::Table motions{"motions"};  // from the frame in hand into this one
        bool isWhole = false;
    };

    std::map<int, Frame> frames_;
    int number_ = 0;  // of the frame in hand
    Layers refined_;
    std::optional<gl::Texture> changes_;  // from the frame in hand to one earlier frame
};

}  // namespace lucida
