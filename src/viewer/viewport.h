#pragma once

#include "viewer/background_compiler.h"
#include "viewer/stand_in_view.h"

namespace lucida {

// The window's side of the live picture. A session renders the frames in a context of its own, which shares its
// textures with the window's, so the window never waits for a sample or for the compiler. All callbacks run on the
// window's thread.
class Viewport {
public:
    // The window's context must be current.
    Viewport();
    Viewport(const Viewport&) = delete;
    Viewport& operator=(const Viewport&) = delete;
    ~Viewport();

    // Takes in what the session has finished, and calls the callbacks that are due.
    void poll();
    // Says what the next frame is to show, and starts it unless one is under way. `size` replaces the film's.
    void request(Scene scene, ivec2 size, const ViewSettings& settings, std::optional<vec2> pointer);
    // For shots that go on while the window shows nothing.
    void requestWithoutPicture() { startFrame(false); }
    // Returns whether the frame that is under way has finished within this time.
    bool awaitFrame(double seconds) const;
    // Draws the last finished frame into the lower left corner of the window.
    void draw();

    // Starts afresh for another scene, which then does not pay for the features of the last.
    void reset();
    void adoptTrees(std::shared_ptr<const MeshLibrary> trees);

    // Neither of these is lost while a kernel compiles: they wait their turn, or the stand-in answers. Positions run
    // from (0, 0) at the top left to (1, 1).
    void pick(vec2 position, std::function<void(std::optional<Pick>)> take);
    void photograph(const Path& path, std::function<void()> whenSaved);
    bool hasQuestionsPending() const { return !answers_.empty(); }

    // `whenWritten` is called if all the shots are.
    void startShots(std::vector<Shot> shots, std::function<void()> whenWritten = {});
    void stopShots() { wanted_.stopsShots = isShooting(); }
    void cancelShots();
    bool isShooting() const { return wanted_.shots != nullptr; }
    const ShootReport& shoot() const { return shoot_; }  // of the last shots that were started

    // What the session is busy with, if that is more than a frame's work.
    std::string activity() const;
    // Whether the last finished frame shows all that has been asked for.
    bool isUpToDate() const { return shown_ == wanted_ && answers_.empty(); }
    bool isFinished() const { return report_.isFinished && isUpToDate(); }
    bool hasFailed() const { return report_.hasFailed; }
    int samples() const { return showsSameSamples_ ? report_.samples : 0; }
    bool showsStandIn() const { return standIn_.picture() != nullptr; }
    bool isCompilingAhead() const { return compiler_.isBusy() || adoption_.isPending(); }
    int framesShown() const { return framesShown_; }
    const FrameReport& lastFrame() const { return report_; }
    Warnings takeWarnings() { return std::exchange(warnings_, {}); }

    // Waits for the session, and looks at its pipeline.
    template <class Look>
    auto inspect(Look look) const {
        return session_->run(std::move(look));
    }

private:
    using Answer = std::function<void()>;  // what the window is to do with a task's result
    struct Frame {
        FrameRequest request;
        std::shared_ptr<gl::Texture> picture;
        FrameReport report;
    };

    void startFrame(bool hasPicture);
    void takeFrame();
    void passOnKernels();
    bool needsStandIn() const;

    SharedSession session_;
    Session::Owned<LiveView> view_;
    StandInView standIn_;
    std::shared_ptr<const MeshLibrary> treesForStandIn_;  // only while the session compiles
    Stopwatch sinceCompiling_;
    BackgroundCompiler compiler_;

    FrameRequest wanted_;
    std::optional<FrameRequest> shown_;
    FrameReport report_;
    int framesShown_ = 0;
    bool showsSameSamples_ = false;  // whether the last frame is of the scene that is wanted now
    // The window draws one picture while the session fills the other.
    std::shared_ptr<gl::Texture> picture_;
    std::shared_ptr<gl::Texture> sparePicture_;
    ShootReport shoot_;
    std::function<void()> whenWritten_;
    Warnings warnings_;

    Task<Frame> frame_;
    Task<void> adoption_;  // of kernels that were compiled in the background
    std::deque<Task<Answer>> answers_;
};

}  // namespace lucida
