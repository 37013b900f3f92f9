#pragma once

#include "core/stopwatch.h"
#include "render/presenter.h"
#include "render/renderer.h"

namespace lucida {

// The live picture. While the scene keeps changing it has fewer pixels, so that each frame still shows a whole pass.
class Viewport {
public:
    // Renders a frame's worth of the scene at `size`, whatever its film's size. A scene that cannot be rendered is
    // a warning, so that the edit can be undone and the work saved.
    void advance(Scene scene, ivec2 size, Warnings& warnings);
    std::optional<Pick> pick(vec2 position) { return renderer_->pick(position); }
    // Into the lower left corner of the window.
    void draw() const;
    ByteImage photograph() const { return presenter_.develop(renderer_->accumulation(), shown_.film.display); }

    const Renderer& renderer() const { return *renderer_; }
    bool isFinished() const { return samples() > 0 && renderer_->isFinished(); }
    int samples() const { return isDraft_ ? 0 : renderer_->progress().samples; }

private:
    void render(Scene scene, bool changed, Warnings& warnings);

    std::optional<Renderer> renderer_{std::in_place};
    bool hasFailed_ = false;
    Presenter presenter_;
    Scene shown_;  // at full size
    Stopwatch sinceChange_;
    bool isDraft_ = false;
    double secondsPerPixel_ = 0;
};

}  // namespace lucida
