#pragma once

#include "render/stand_in.h"
#include "viewer/live_view.h"
#include "viewer/shared_session.h"

namespace lucida {

// The window's side of the stand-in. A driver holds up the thread that compiles, so the stand-in has a session of its
// own. It holds a copy of the scene only until it is dismissed.
class StandInView {
public:
    using Trees = std::shared_ptr<const MeshLibrary>;

    StandInView();

    // Starts a frame, unless one is under way or the last one showed the same.
    void request(const FrameRequest& request, Trees trees);
    void poll();
    bool isDrawing() const { return frame_.isPending() && !isDismissed_; }
    bool awaitFrame(double seconds) const { return frame_.isReady(seconds); }
    const gl::Texture* picture() const { return picture_.get(); }  // null if there is none
    void dismiss();

    // The task's result is what `answer` makes of the pick.
    template <class Answer>
    auto pick(const Scene& scene, const Trees& trees, vec2 position, Answer answer) {
        holdsScene_ = true;
        isDismissed_ = false;
        return session_->start(
            [=, this](Pipeline& /*pipeline*/) { return answer(standInWith(*trees).pick(scene, position)); });
    }

private:
    using Picture = std::shared_ptr<gl::Texture>;

    // These run on the session's thread.
    StandIn& standInWith(const MeshLibrary& trees);
    void draw(Presenter& presenter, const FrameRequest& request, const MeshLibrary& trees);

    SharedSession session_;
    Session::Owned<std::optional<StandIn>> standIn_;
    MotionBudget budget_;

    std::optional<FrameRequest> requested_;
    bool holdsScene_ = false;
    bool isDismissed_ = false;
    Picture picture_;
    Picture sparePicture_;
    Task<Picture> frame_;
};

}  // namespace lucida
