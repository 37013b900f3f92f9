#include "render/jobs.h"

namespace lucida {

// A software driver has done the work when the dispatch returns, so reading at once costs nothing. And if a driver cuts
// loops short, the missing samples must be made up before the next job.
Jobs::Jobs(const gl::Device& device)
    : pace(device.isSoftware ? 4 : 256), unreadJobs_(device.takesSoftwareKernels || device.capsLoops ? 0 : 1) {}

void Jobs::issue(const gpu::FrameBlock& frame, gl::Bindings bindings, const Work& work, Meter::Reader reader) {
    frameUniforms_.store(frame);
    bindings.reads("FrameUniforms", frameUniforms_);
    meter_.measure([&](const gl::Buffer& counters) { work(bindings.writes("CounterBuffer", counters)); },
                   std::move(reader));
    meter_.read(unreadJobs_);
}

Meter::Reader Jobs::counted(Meter::Reader reader, double work) {
    return [this, reader = std::move(reader), work, picture = restarts_](const Meter::Reading& reading) {
        if (work > 0) pace.note(reading.seconds, work, reading.counters.rays, picture == restarts_);
        if (picture != restarts_) return;
        progress.rays += reading.counters.rays;
        progress.discarded += reading.counters.discarded;
        deviceSeconds_ += reading.seconds;
        progress.seconds = std::max(hostSeconds_, deviceSeconds_);
        reader(reading);
    };
}

void Jobs::restart(const RenderProgress& from) {
    ++restarts_;
    progress = from;
    hostSeconds_ = deviceSeconds_ = from.seconds;
}

void Jobs::addHostSeconds(double seconds) {
    hostSeconds_ += seconds;
    progress.seconds = std::max(hostSeconds_, deviceSeconds_);
}

}  // namespace lucida
