#include "edit/history.h"

namespace lucida {

void History::record(const Scene& scene) {
    constexpr size_t mostSteps = 200;
    if (scene == steps_[present_]) return;
    steps_.resize(present_ + 1);
    steps_.push_back(scene);
    if (steps_.size() > mostSteps + 1) steps_.pop_front();
    present_ = steps_.size() - 1;
}

const Scene& History::undo() {
    return steps_[present_ > 0 ? --present_ : present_];
}

const Scene& History::redo() {
    return steps_[present_ + 1 < steps_.size() ? ++present_ : present_];
}

}  // namespace lucida
