#include "render/pace.h"

#include "core/gpu.h"
#include "gl/dispatch.h"

namespace lucida {

void Pace::expectAnotherView(double mostRays) {
    secondsPerPatch_ = std::max(secondsPerPatch_, secondsPerRay_ * mostRays * gpu::PATCH_PIXELS);
}

void Pace::expectAnotherScene() {
    secondsPerPatch_ = std::max(secondsPerPatch_, longestJob / 256);
}

// The estimate rises at once but falls by at most half, because a job that was quick may have met only sky.
void Pace::note(double seconds, double work, std::uint64_t rays, bool isCurrent) {
    if (rays > 0) secondsPerRay_ = seconds / static_cast<double>(rays);
    if (isCurrent) secondsPerPatch_ = std::max(seconds / work, secondsPerPatch_ / 2);
}

double Pace::affordable(double seconds) const {
    // A smaller job would leave processors idle, which is accepted only if a full one would take far too long.
    const double least = std::clamp(2 * longestJob / secondsPerPatch_, 1.0, fullDevice_);
    return std::clamp<double>(std::min(seconds, longestJob) / secondsPerPatch_, least, gl::mostGroups);
}

}  // namespace lucida
