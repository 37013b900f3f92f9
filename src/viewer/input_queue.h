#pragma once

#include <deque>
#include <vector>

#include "core/vectors.h"

namespace lucida {

struct InputEvent {
    enum class Kind { Move, Scroll, Button, Key, Character };

    Kind kind = Kind::Move;
    int code = 0;  // GLFW's for a button or a key, or a character's in Unicode
    bool isDown = false;
    int modifiers = 0;
    int scancode = 0;
    vec2 amount{0};  // where the pointer is, or how far the wheel has turned
};

// An immediate-mode interface sees the state of the keys and the pointer once in each frame. When frames are slow, a
// whole click, or a number and the Enter behind it, can fall between two of them. This queue deals the events out over
// as many frames as are needed for each to be seen, in the order in which they happened.
class InputQueue {
public:
    void add(const InputEvent& event) { events_.push_back(event); }
    bool isEmpty() const { return events_.empty(); }
    // Removes the events that one frame can take in together.
    std::vector<InputEvent> takeFrame();

private:
    std::deque<InputEvent> events_;
};

}  // namespace lucida
