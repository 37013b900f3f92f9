#include "viewer/input_queue.h"

#include <algorithm>

namespace lucida {
namespace {

// Whether a frame that sees both events at once understands them as it would one after the other.
bool canShareFrame(const InputEvent& earlier, const InputEvent& later) {
    using enum InputEvent::Kind;
    if (earlier.kind == Button || later.kind == Button) return false;
    if (earlier.kind == Move || earlier.kind == Scroll || later.kind == Move || later.kind == Scroll) return true;
    // A key that goes down must be seen before anything else changes. Only the character that it types comes with it.
    if (later.kind == Character) return true;
    return earlier.kind == Key && !earlier.isDown && earlier.code != later.code;
}

}  // namespace

std::vector<InputEvent> InputQueue::takeFrame() {
    std::vector<InputEvent> taken;
    const auto suitsNext = [&](const InputEvent& earlier) { return canShareFrame(earlier, events_.front()); };
    while (!events_.empty() && std::ranges::all_of(taken, suitsNext)) {
        // Of several moves in a row only the last matters.
        if (!taken.empty() && taken.back().kind == InputEvent::Kind::Move && events_.front().kind == taken.back().kind)
            taken.pop_back();
        taken.push_back(events_.front());
        events_.pop_front();
    }
    return taken;
}

}  // namespace lucida
