#include "viewer/input_queue.h"

#include "support/support.h"

namespace lucida::test {
namespace {

using enum InputEvent::Kind;

std::vector<size_t> eventsInEachFrame(const std::vector<InputEvent>& events) {
    InputQueue queue;
    for (const InputEvent& event : events) queue.add(event);
    std::vector<size_t> counts;
    while (!queue.isEmpty()) counts.push_back(queue.takeFrame().size());
    return counts;
}

TEST(InputQueue, AClickIsSeenWhereItHappenedAndBothDownAndUp) {
    EXPECT_EQ(eventsInEachFrame({{Move}, {Button, 0, true}, {Button, 0, false}, {Move}}),
              (std::vector<size_t>{1, 1, 1, 1}));
}

TEST(InputQueue, EnterComesAFrameAfterTheLastDigit) {
    EXPECT_EQ(eventsInEachFrame({{Key, '0', true}, {Character, '0'}, {Key, '0', false}, {Key, '\n', true}}),
              (std::vector<size_t>{2, 2}));
}

TEST(InputQueue, ADragDoesNotFallBehind) {
    InputQueue queue;
    for (int i = 1; i <= 100; ++i) queue.add({.kind = Move, .amount = vec2(static_cast<float>(i))});
    EXPECT_EQ(queue.takeFrame().back().amount, vec2(100));
    EXPECT_TRUE(queue.isEmpty());
}

}  // namespace
}  // namespace lucida::test
