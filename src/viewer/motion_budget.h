#pragma once

#include <array>

#include "core/vectors.h"

namespace lucida {

// How much of the picture a frame renders while things move.
struct Detail {
    int divisor = 1;       // of the window's width and height
    float share = 1;       // of the remaining pixels, which get a path
    bool refines = false;  // see withHistory

    ivec2 sizeFor(ivec2 window) const { return (window + divisor - 1) / divisor; }
    bool operator==(const Detail&) const = default;
};

// Holds the frame rate. It first saves on paths, which leaves edges and textures at the window's full size, and makes
// the picture smaller only if that is not enough.
class MotionBudget {
public:
    static constexpr double frameSeconds = 1.0 / 30;

    // The guess is for a pixel and its path, and serves until frames have been timed.
    explicit MotionBudget(double guessedSeconds);

    // Without a history to fill the gaps, every pixel needs a path.
    Detail choose(ivec2 window, bool canFillGaps);
    // `otherSeconds` is what does not depend on the share: the first hits, the history and the filter.
    void note(ivec2 size, float share, double pathSeconds, double otherSeconds);

private:
    // The last timings. Their median counts, so that one frame which had to wait for something changes nothing.
    using Timings = std::array<double, 3>;

    double secondsFor(ivec2 window, Detail detail) const;

    Timings perPath_{};
    Timings perPixel_{};
    size_t noted_ = 0;
    int divisor_ = 0;  // the last one chosen
    bool refines_ = false;
};

}  // namespace lucida
