#include "viewer/motion_budget.h"

#include <algorithm>

#include "render/renderer.h"

namespace lucida {
namespace {

constexpr int coarsestDivisor = 13;
constexpr float leastShareOfDraft = 0.25F;  // its pixels are large, so wider gaps would show
// A change of size blurs the history, so the size in use may exceed the budget by this factor.
constexpr double leniency = 1.25;
constexpr double costOfRefining = 2.5;  // the most by which the extra walks of the cues multiply a frame's time

double medianOf(std::array<double, 3> values) {
    std::ranges::sort(values);
    return values[1];
}

}  // namespace

MotionBudget::MotionBudget(double guessedSeconds) {
    perPath_.fill(guessedSeconds / 2);
    perPixel_.fill(guessedSeconds / 2);
}

double MotionBudget::secondsFor(ivec2 window, Detail detail) const {
    const ivec2 size = detail.sizeFor(window);
    return (medianOf(perPixel_) + detail.share * medianOf(perPath_)) * size.x * size.y;
}

Detail MotionBudget::choose(ivec2 window, bool canFillGaps) {
    const auto leanest = [&](int divisor) {
        return Detail{divisor, !canFillGaps ? 1 : divisor == 1 ? MovingFrame::leastShare : leastShareOfDraft};
    };
    const auto fits = [&](Detail detail) {
        return secondsFor(window, detail) <= frameSeconds * (detail.divisor == divisor_ ? leniency : 1);
    };
    Detail detail = leanest(1);
    while (detail.divisor < coarsestDivisor && !fits(detail)) detail = leanest(detail.divisor + 1);
    divisor_ = detail.divisor;
    while (detail.share < 1 && secondsFor(window, {divisor_, 2 * detail.share}) <= frameSeconds) detail.share *= 2;
    // Once the cues are refined, the measurements include that.
    detail.refines = refines_ = canFillGaps && detail.share == 1 && divisor_ == 1 &&
                                secondsFor(window, detail) * (refines_ ? 1 : costOfRefining) <= frameSeconds;
    return detail;
}

void MotionBudget::note(ivec2 size, float share, double pathSeconds, double otherSeconds) {
    const double pixels = static_cast<double>(size.x) * size.y;
    const size_t oldest = noted_++ % perPath_.size();
    perPath_[oldest] = pathSeconds / (share * pixels);
    perPixel_[oldest] = otherSeconds / pixels;
}

}  // namespace lucida
