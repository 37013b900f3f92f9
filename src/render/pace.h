#pragma once

#include <cstdint>

namespace lucida {

// Decides how much work a job may hold, from what earlier jobs took. Work is counted in patches times passes.
class Pace {
public:
    static constexpr double longestJob = 0.1;  // seconds; Intel's driver resets a GPU after 0.64

    // `fullDevice` is the work that keeps all of the device's processors busy.
    explicit Pace(double fullDevice) : fullDevice_(fullDevice) {}

    // After a change, the measurements may have been of empty sky, so these go back to a cautious estimate. For another
    // view of the same scene, that is the cost of a ray times the most rays that a path can take.
    void expectAnotherView(double mostRays);
    void expectAnotherScene();
    // A job from before the last change is not `isCurrent`, and tells only what a ray costs.
    void note(double seconds, double work, std::uint64_t rays, bool isCurrent);

    double affordable(double seconds) const;
    double secondsFor(double work) const { return work * secondsPerPatch_; }

private:
    double fullDevice_;
    double secondsPerPatch_ = 0.002;  // a guess that errs on the safe side until it has been measured
    double secondsPerRay_ = 0;
};

}  // namespace lucida
