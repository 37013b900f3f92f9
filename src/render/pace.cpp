#include "render/pace.h"

#include "core/gpu.h"

namespace lucida {

void Pace::expectAnotherView(double mostRays) {
    secondsPerPatch_ = std::max(secondsPerPatch_, secondsPerRay_ * mostRays * gpu::PATCH_PIXELS);
}

void Pace::expectAnotherScene() {
    secondsPerPatch_ = std::max(secondsPerPatch_, longestJob / 256);
}

// Quick to believe that patches are dear, slower to believe that they are cheap: these may have been sky.
void Pace::note(double seconds, double work, std::uint64_t rays, bool isCurrent) {
    if (rays > 0) secondsPerRay_ = seconds / static_cast<double>(rays);
    if (isCurrent) secondsPerPatch_ = std::max(seconds / work, secondsPerPatch_ / 2);
}

double Pace::affordable(double seconds) const {
    constexpr double mostGroups = 65535;  // all that OpenGL promises
    // Less would leave processors idle, which is better only than a job that takes too long.
    const double least = std::clamp(2 * longestJob / secondsPerPatch_, 1.0, fullDevice_);
    return std::clamp(std::min(seconds, longestJob) / secondsPerPatch_, least, mostGroups);
}

}  // namespace lucida
