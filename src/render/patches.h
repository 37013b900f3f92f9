#pragma once

#include <optional>

#include "gl/dispatch.h"

namespace lucida {

// The patches of the picture that still take samples.
class Patches {
public:
    // `noise` is the relative error at which a patch is finished; at 0 none ever is.
    void restart(uvec2 size, float noise);
    // The first of 1, 2, 3, 4, 6, 8, 12, 16, 24... that is above `samples`. Convergence is checked only at these.
    static int nextCheck(int samples);
    // Call it after each pass. `film` has the accumulated picture and the frame's block.
    void retireConverged(int samples, const gl::Bindings& film);

    // Retires the patches that had stopped when a picture of this many passes was saved.
    void retireBehind(const Raster<vec4>& light, int samples);

    uint count() const { return static_cast<uint>(corners_.size()); }
    double finishedShare() const {
        return 1 - static_cast<double>(count()) / static_cast<double>(errors_.pixels.size());
    }
    // The buffer has one more patch, outside the picture, for a dispatch that does no work.
    void addTo(gl::Bindings& bindings) const { bindings.reads("PatchBuffer", buffer_); }

private:
    void upload();
    void estimateErrors(gl::Bindings bindings);

    uvec2 size_{0};
    float noise_ = 0;
    std::vector<uvec2> corners_;
    gl::Buffer buffer_;
    Raster<float> errors_{1, 1};
    Raster<float> radiances_;
    std::optional<gl::Program> estimator_;
    std::optional<gl::Texture> earlier_;
};

}  // namespace lucida
