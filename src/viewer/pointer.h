#pragma once

#include "viewer/window.h"
#include "viewer/workbench.h"

namespace lucida {

// What the mouse and the flying keys do in the picture.
class Pointer {
public:
    explicit Pointer(Workbench& bench) : bench_(bench) {}

    // The buttons are not free while a gizmo has the pointer.
    void act(const Window::Input& input, bool isFree);
    // From (0, 0) at the picture's top left to (1, 1), if it is over the picture.
    static std::optional<vec2> position(vec2 size);
    // The wheel and the keys have no end that could be seen, so their gesture lasts a moment longer.
    bool isInGesture() const;
    bool hasJustFocused() const;

private:
    struct Grab {
        std::optional<float> depth;  // of the point that was grabbed, once it is known
        size_t owner = 0;
        vec2 drag{0};  // that has not been applied yet
    };

    void grabAt(vec2 position);
    void click(vec2 position, bool focuses);
    void select(const std::optional<Spot>& spot);
    void dragSelection(vec2 drag);

    Workbench& bench_;
    double movedAt_ = -1;
    double focusedAt_ = -1;
    std::optional<Grab> grab_;
    bool isExtending_ = false;  // whether Shift was down at the last press
};

}  // namespace lucida
