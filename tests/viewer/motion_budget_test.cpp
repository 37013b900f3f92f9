#include "viewer/motion_budget.h"

#include "support/support.h"

namespace lucida::test {
namespace {

constexpr ivec2 window(1000, 1000);

// The times are those that a whole window of pixels would take, in units of a frame.
Detail runFrames(MotionBudget& budget, int frames, double paths, double rest, bool canFillGaps = true) {
    for (int i = 0; i < frames; ++i) {
        const Detail detail = budget.choose(window, canFillGaps);
        const double unit = MotionBudget::frameSeconds / (detail.divisor * detail.divisor);
        budget.note(detail.sizeFor(window), detail.share, unit * detail.share * paths, unit * rest);
    }
    return budget.choose(window, canFillGaps);
}

TEST(MotionBudget, SavesOnPathsBeforeItSavesOnPixels) {
    MotionBudget budget(1e-6);
    EXPECT_EQ(runFrames(budget, 4, 0.5, 0.3), (Detail{1, 1}));
    EXPECT_EQ(runFrames(budget, 4, 4, 0.3), (Detail{1, 0.125F}));
    EXPECT_EQ(runFrames(budget, 4, 8, 6), (Detail{3, 0.25F}));
}

TEST(MotionBudget, OnlyADeviceWithTimeToSpareRefinesAndGoesOnWhileThatFits) {
    MotionBudget budget(1e-6);
    EXPECT_FALSE(runFrames(budget, 4, 0.3, 0.2).refines);
    EXPECT_TRUE(runFrames(budget, 4, 0.2, 0.1).refines);
    EXPECT_TRUE(runFrames(budget, 4, 0.2, 0.6).refines);
    EXPECT_FALSE(runFrames(budget, 4, 0.4, 0.7).refines);
}

TEST(MotionBudget, RawSamplesHaveNoGaps) {
    MotionBudget budget(1e-6);
    EXPECT_EQ(runFrames(budget, 4, 3, 0.3, false), (Detail{2, 1}));
}

TEST(MotionBudget, OneSlowFrameChangesNothing) {
    MotionBudget budget(1e-6);
    const Detail before = runFrames(budget, 4, 4, 0.3);
    EXPECT_EQ(runFrames(budget, 1, 400, 30), before);
}

}  // namespace
}  // namespace lucida::test
