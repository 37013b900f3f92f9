#pragma once

#include "output/shot_runner.h"

namespace lucida {

// How the viewer shows a scene. None of this is saved with it.
struct ViewSettings {
    Inspection inspection;
    bool denoises = false;
    bool fillsFrame = false;  // takes as many samples as fit in a frame, in place of one
    bool showsFilm = false;

    bool operator==(const ViewSettings&) const = default;
};

// All that the window wants of the next frame.
struct FrameRequest {
    Scene scene;  // its film has the size of the picture in the window
    ViewSettings settings;
    std::optional<vec2> pointer;  // from (0, 0) at the top left to (1, 1)
    // While there are shots, they are rendered in place of the scene. Taking them away cancels them.
    std::shared_ptr<const std::vector<Shot>> shots;
    bool stopsShots = false;  // saves the picture in hand as it is

    bool operator==(const FrameRequest&) const = default;
};

struct ShootReport {
    size_t shotsDone = 0;
    ShotRunner::Progress current;
    Path movieFolder;
    bool hasEnded = false;
};

struct FrameReport {
    RenderProgress progress;
    int samples = 0;  // 0 for a draft
    bool hasPicture = false;
    bool hasFailed = false;
    bool isFinished = false;
    std::vector<vec2> errors;     // numbers of samples, each with the estimated error there
    std::optional<vec3> pointed;  // the radiance under the pointer
    ShootReport shoot;
    Warnings warnings;
};

// Renders the viewer's frames, on the session's thread. While the scene keeps changing, the picture is a draft with
// fewer pixels, so that each frame still shows a whole pass. What cannot be rendered becomes a warning, so that the
// edit can be undone and the work saved.
class LiveView {
public:
    explicit LiveView(Pipeline& pipeline) : pipeline_(pipeline) {}

    // Works for a frame's time, and draws the result into `target` if there is one.
    FrameReport frame(const FrameRequest& request, const gl::Texture* target);
    // Forgets the last scene, so that the next one starts with a draft.
    void reset();
    std::optional<Pick> pick(const FrameRequest& request, vec2 position);
    // Saves the picture so far. A draft is no photograph, so this first waits for a whole pass at full size.
    void photograph(const FrameRequest& request, const Path& path);

private:
    Renderer& renderer() { return pipeline_.renderer(); }
    void guarded(const std::function<void()>& work);
    void follow(const FrameRequest& request);
    void sample();
    void develop();
    void advanceShots(const FrameRequest& request);
    void endShots();
    bool hasPicture() { return !hasFailed_ && renderer().layers().has(Layer::Light); }
    int samples() { return isDraft_ ? 0 : renderer().progress().samples; }
    void draw(const FrameRequest& request);

    Pipeline& pipeline_;
    Warnings warnings_;
    bool hasFailed_ = false;
    bool isFinished_ = false;

    Scene shown_;  // at full size
    ViewSettings settings_;
    Stopwatch sinceChange_;
    bool isDraft_ = false;
    double secondsPerPixel_ = 2e-6;  // a software driver's, until it has been measured
    std::vector<vec2> errors_;
    RenderProgress denoisedAt_;
    double denoisingSeconds_ = 0;

    std::shared_ptr<const std::vector<Shot>> shots_;
    std::optional<ShotRunner> runner_;
    ShootReport shoot_;
};

}  // namespace lucida
