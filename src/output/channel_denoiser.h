#pragma once

#include "render/darkroom.h"

namespace lucida {

// Denoises rows of a picture that was read from files, in the current OpenGL context.
class ChannelDenoiser {
public:
    static constexpr int margin =
        128;  // pixels: what either denoiser looks at around one, and a multiple of its alignment

    // Of the scene, only the camera, the film and the denoiser count.
    explicit ChannelDenoiser(Scene scene) : scene_(std::move(scene)) {}

    // Replaces R, G and B. `fewer` is the same rows with only some of the samples, which tells the noise; it may be
    // empty. Both have their counts.
    void denoise(Channels& rows, const Channels& fewer);

private:
    Scene scene_;
    Layers layers_;
    Darkroom darkroom_;
};

}  // namespace lucida
