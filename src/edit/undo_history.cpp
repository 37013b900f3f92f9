#include "edit/undo_history.h"

namespace lucida {

void UndoHistory::record(const Scene& scene) {
    constexpr size_t mostSteps = 200;
    if (scene == steps_[present_]) return;
    if (present_ + 1 < steps_.size() && followView(scene)) return;
    steps_.resize(present_ + 1);
    steps_.push_back(scene);
    if (steps_.size() > mostSteps + 1) steps_.pop_front();
    present_ = steps_.size() - 1;
}

// If the scene is the present step seen from elsewhere, the steps to redo move there too, and so are kept.
bool UndoHistory::followView(const Scene& scene) {
    const Camera before = steps_[present_].camera;
    Scene unmoved = scene;
    unmoved.camera = before;
    if (unmoved != steps_[present_] || scene.camera.position == before.position) return false;
    for (size_t i = present_; i < steps_.size() && steps_[i].camera == before; ++i) steps_[i].camera = scene.camera;
    return true;
}

const Scene& UndoHistory::undo() {
    return steps_[present_ > 0 ? --present_ : present_];
}

const Scene& UndoHistory::redo() {
    return steps_[present_ + 1 < steps_.size() ? ++present_ : present_];
}

}  // namespace lucida
