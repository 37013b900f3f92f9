#pragma once

#include "output/shot_runner.h"
#include "viewer/motion_budget.h"
#include "viewer/shared_session.h"

namespace lucida {

// How the viewer shows a scene. None of this is saved with it.
struct ViewSettings {
    Inspection inspection;
    bool showsRawSamples = false;  // without the history, and without its filter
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
    int samples = 0;          // 0 for a draft
    bool hasPicture = false;  // a whole one, of the scene that was asked for
    bool hasFailed = false;
    bool isFinished = false;
    std::vector<vec2> errors;     // numbers of samples, each with the estimated error there
    std::optional<vec3> pointed;  // the radiance under the pointer
    // Set if the next frame will have to wait for the compiler. A stand-in can use these trees meanwhile.
    std::shared_ptr<const MeshLibrary> treesForStandIn;
    std::optional<KernelOrder> kernelsToCompile;
    ShootReport shoot;
    Warnings warnings;
};

// Renders the viewer's frames, on the session's thread. While the scene keeps changing, each frame is a draft: one
// whole pass with as much detail as the time allows, joined with the frames before it. Once the scene rests, the
// picture grows to the window's size and accumulates. What cannot be rendered becomes a warning, so that the edit can
// be undone and the work saved.
class LiveView {
public:
    explicit LiveView(Pipeline& pipeline);

    // Works for a frame's time, and draws the result on `canvas` if there is one.
    FrameReport frame(const FrameRequest& request, Canvas* canvas);
    // Forgets the last scene, so that the next one starts with a draft.
    void reset();
    std::optional<Pick> pick(const FrameRequest& request, vec2 position);
    // Saves the picture so far. A draft is no photograph, so this first waits for a whole pass at full size.
    void photograph(const FrameRequest& request, const Path& path);

private:
    Renderer& renderer() { return pipeline_.renderer(); }
    void guarded(const std::function<void()>& work);
    void follow(const FrameRequest& request);
    Scene drafted() const;  // the scene that is shown, at the size that it is rendered in
    void updateRenderer();
    void renderMoving();
    bool sample();
    void beginDeveloping(bool isFiltered);
    void develop(bool hasEndedPass);
    void advanceShots(const FrameRequest& request);
    void endShots();
    bool hasPicture();
    bool isDraft() const { return isMoving_ || detail_.divisor > 1; }
    bool usesHistory() const { return !settings_.showsRawSamples && settings_.inspection.view == View::Picture; }
    bool showsHistory();
    int samples() { return isDraft() ? 0 : renderer().progress().samples; }
    void draw(const FrameRequest& request, Canvas& canvas);

    Pipeline& pipeline_;
    Warnings warnings_;
    bool hasFailed_ = false;
    bool isFinished_ = false;

    Scene shown_;  // at full size
    ViewSettings settings_;
    Stopwatch sinceChange_;
    bool isMoving_ = false;
    int movingFrames_ = 0;
    MotionBudget budget_;
    Detail detail_;
    bool hasAnnouncedCompiling_ = false;
    bool isDeveloped_ = false;  // whether the darkroom has finished a picture since accumulation restarted
    std::vector<vec2> errors_;
    RenderProgress filteredAt_;  // it has no samples while the picture is not filtered
    double filteringSeconds_ = 0;

    std::shared_ptr<const std::vector<Shot>> shots_;
    std::optional<ShotRunner> runner_;
    ShootReport shoot_;
};

}  // namespace lucida
