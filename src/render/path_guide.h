#pragma once

#include <optional>

#include "core/gpu.h"
#include "gl/dispatch.h"
#include "render/kernel_options.h"
#include "scene/scene.h"

namespace lucida {

inline bool allowsGuiding(const RenderSettings& settings) {
    return settings.guiding && settings.sampling == Sampling::Mis && !settings.compare;
}

// Decides when the path guide is trained and used; light/guide.glsl has the method. The first patches of a picture
// survey the scene's scale, and the next ones record training samples. If the light turns out to be too even to repay
// guiding, it is given up. All of this goes by the number of patches and by integer sums, so a render can be repeated
// exactly.
class PathGuide {
public:
    explicit PathGuide(gl::Device device) : device_(std::move(device)) {}

    void restart(bool wanted, uint patchesOfPicture);
    bool isPrepared() const { return builder_ || !isActive_; }
    void prepare();
    // Whether the next patches need the kernel with FEATURE_GUIDING.
    bool isActive() const { return isActive_; }
    bool isTraining() const;
    // How many patches may be rendered before `advance` must be called.
    uint patchesUntilChange() const;
    // Sets the guide's members of the frame for the next patches, and adds its tables to the bindings.
    void addTo(gpu::FrameBlock& frame, gl::Bindings& bindings) const;
    void note(const gpu::Counters& counters);
    void advance(uint patches);

private:
    uvec2 rebuild();

    gl::Device device_;
    std::optional<gl::Program> builder_;
    gl::Table sums_{"guiding sums", GL_R32UI};
    gl::Table table_{"guiding tables"};
    bool isActive_ = false;
    uint patches_ = 0;
    uint nextChange_ = 0;
    uint trainingEnd_ = 0;
    std::int64_t surveyed_ = 0;
    std::int64_t logDistances_ = 0;
    std::int64_t logRadiances_ = 0;
};

}  // namespace lucida
