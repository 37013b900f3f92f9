#pragma once

#include "gl/device.h"
#include "gl/dispatch.h"
#include "render/meter.h"
#include "render/pace.h"

namespace lucida {

// What a renderer has done since accumulation last started.
struct RenderProgress {
    int samples = 0;  // finished passes
    double seconds = 0;
    std::uint64_t rays = 0;
    std::uint64_t discarded = 0;  // samples that were not finite, or that the driver cut short
    std::uint64_t resumed = 0;    // patches that the driver cut short and that were finished in steps
    double preparingSeconds = 0;  // spent on compiling, and no part of `seconds`

    // With the totals of earlier pictures or tiles added.
    RenderProgress after(const RenderProgress& earlier) const {
        return {samples,
                earlier.seconds + seconds,
                earlier.rays + rays,
                earlier.discarded + discarded,
                earlier.resumed + resumed,
                earlier.preparingSeconds + preparingSeconds};
    }
};

// Issues jobs to the device, and keeps their accounts. A job is a few dispatches that share one frame block and one set
// of counters. A GPU's counters are read one job late, so that it never waits for the host.
class Jobs {
public:
    using Work = std::function<void(const gl::Bindings&)>;

    explicit Jobs(const gl::Device& device);

    // `work` gets the bindings with the frame's block and the counters added. `reader` is called once the job has
    // ended.
    void issue(const gpu::FrameBlock& frame, gl::Bindings bindings, const Work& work, Meter::Reader reader = {});
    // Wraps a reader so that the job counts in the progress, unless accumulation has restarted by the time it is read.
    // The pace learns from the job if it is told how much `work` that held.
    Meter::Reader counted(Meter::Reader reader, double work = 0);
    // Waits for the device, so that the progress counts all that it has done.
    void settle() { meter_.read(); }

    void restart(const RenderProgress& from = {});
    void addHostSeconds(double seconds);
    // The block of the last job.
    const gl::Buffer& frameUniforms() const { return frameUniforms_; }

    Pace pace;
    RenderProgress progress;

private:
    size_t unreadJobs_;
    Meter meter_;
    gl::Buffer frameUniforms_;
    int restarts_ = 0;
    // The time of a render is the larger of these two. Neither is all of it: a GPU works on while the host draws, and
    // idles while the host prepares a job.
    double hostSeconds_ = 0;
    double deviceSeconds_ = 0;
};

}  // namespace lucida
