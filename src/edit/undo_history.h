#pragma once

#include <deque>

#include "scene/scene.h"

namespace lucida {

// Undo and redo as a list of whole scenes, which share their meshes and images.
class UndoHistory {
public:
    explicit UndoHistory(const Scene& start) : steps_{start} {}

    // Makes the scene a step if it differs from the present one. A drag is one step if this waits for its end.
    void record(const Scene& scene);
    // At either end of the list these stay where they are.
    const Scene& undo();
    const Scene& redo();

private:
    bool followView(const Scene& scene);

    std::deque<Scene> steps_;
    size_t present_ = 0;
};

}  // namespace lucida
