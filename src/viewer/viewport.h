#pragma once

#include "output/still.h"
#include "viewer/render_context.h"

namespace lucida {

// How the viewer shows a scene. None of this is saved with it.
struct ViewSettings {
    Inspection inspection;
    bool denoises = false;
    bool fillsFrame = false;  // with as many samples as fit, in place of one
    bool showsFilm = false;
};

// The live picture. While the scene keeps changing it has fewer pixels, so that each frame still shows a whole pass.
// What cannot be rendered is a warning, so that the edit can be undone and the work saved.
class Viewport {
public:
    Viewport();
    Viewport(const Viewport&) = delete;
    Viewport& operator=(const Viewport&) = delete;
    ~Viewport();

    // Kernels are compiling on another thread. Meanwhile the last picture stays, and nothing else here moves.
    bool isPreparing() const { return context_.isAside(); }

    // Renders a frame's worth of the scene at `size`, whatever its film's size; or of the still, while there is one.
    void advance(Scene scene, ivec2 size, const ViewSettings& settings);
    void advanceStill();
    // Into the lower left corner of the window.
    void draw();
    void adoptTrees(const MeshLibrary& trees) { renderer_->adoptTrees(trees); }

    // Positions run from (0, 0) at the top left to (1, 1).
    std::optional<Pick> pick(vec2 position);
    std::optional<vec3> radianceAt(vec2 position) const;
    void photograph(const Path& path);

    using Shots = std::vector<std::function<Shot()>>;
    // One after another. `whenWritten` is called if all are.
    void startStills(Shots shots, std::function<void()> whenWritten = {});
    size_t stillsWritten() const { return stillsWritten_; }
    Still* still() { return isShooting() ? &*still_ : nullptr; }
    bool isShooting() const { return still_ && !isStillCancelled_; }
    void cancelStill() { isStillCancelled_ = true; }

    Warnings takeWarnings() { return std::exchange(warnings_, {}); }
    const Renderer& renderer() const { return *renderer_; }
    const Renderer::Progress& progress() const { return progress_; }
    bool hasFailed() const { return hasFailed_; }
    bool isFinished() const { return isFinished_; }
    int samples() const { return isDraft_ ? 0 : progress_.samples; }
    const std::vector<vec2>& errors() const { return errors_; }  // samples, and the error there

private:
    void guarded(const std::function<void()>& work);
    void beginStill();
    void endStill();
    bool isReady();
    void update(bool changed);
    void sample();
    void develop();
    bool hasPicture() const { return !hasFailed_ && renderer_->layers().has(Layer::Light); }

    RenderContext context_;
    std::optional<Renderer> renderer_;
    Renderer::Progress progress_;
    Darkroom darkroom_;
    Presenter presenter_;
    Warnings warnings_;
    std::optional<Still> still_;
    bool isStillCancelled_ = false;
    Shots shots_;
    size_t stillsWritten_ = 0;
    std::function<void()> whenWritten_;
    bool hasFailed_ = false;
    bool isFinished_ = false;

    Scene shown_;  // at full size
    ViewSettings settings_;
    Stopwatch sinceChange_;
    bool isDraft_ = false;
    double secondsPerPixel_ = 2e-6;  // a software driver's, until it has been measured
    std::vector<vec2> errors_;
    Renderer::Progress denoisedAt_;
    double denoisingSeconds_ = 0;
};

}  // namespace lucida
