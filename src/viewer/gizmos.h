#pragma once

#include "edit/nudge.h"
#include "viewer/handles.h"

namespace lucida {

// The handles of the selected object, part or label, and of the lights.
class Gizmos {
public:
    explicit Gizmos(Workbench& bench) : bench_(bench), handles_(bench.widgets) {}

    void draw(bool isEnabled);
    bool hasPointer() const { return handles_.hasPointer(); }

private:
    void drawTransform(const Selection& selection);
    void drawAxis(int index, Nudge& nudge);
    void dragLabel(vec2 position);
    void drawLabel(size_t owner, Label& label);
    void drawLight(size_t owner, Light& light);

    Workbench& bench_;
    Handles handles_;
    std::pair<Selection, Object> pivotOf_;  // since the bounds of many parts take a while
    Point pivot_;                           // which stays during a drag, as the bounds would not
    std::optional<vec2> labelTarget_;       // where a label has been dragged to, until that is asked about
};

}  // namespace lucida
