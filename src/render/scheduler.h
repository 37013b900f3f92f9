#pragma once

#include "gl/dispatch.h"
#include "gl/readback.h"
#include "render/kernels.h"
#include "render/schedule.h"

namespace lucida {

// The host's side of shaders/schedule/: it issues the dispatches of a job. The caller's bindings hold the scene,
// the film and the frame's block, which says what the job is.
class Scheduler {
public:
    struct Plan {
        Schedule schedule = Schedule::Single;
        bool isGuided = false;
        bool isOfPhotons = false;
    };

    static constexpr uint mostSlots = 1 << 20;  // paths in flight in a wavefront

    explicit Scheduler(Kernels& kernels) : kernels_(kernels) {}

    // For a wavefront, these are its stages in the order in which they run, followed by the kernel that starts the
    // paths.
    static std::vector<Kernel> kernelsOf(Plan plan, const Features& features);
    bool isPrepared(Plan plan) const;
    // Returns once all of the job has been issued. With no patches, it only makes the driver compile the kernels.
    void run(Plan plan, uint patches, const gl::Bindings& bindings);

    // Runs one bounded step of schedule/resume.comp, on at most `mostResumed` patches.
    static constexpr uint mostResumed = 16;
    void resume(bool isGuided, uint patches, bool isStarting, gl::Bindings bindings);

private:
    using Queues = std::array<gpu::Queue, QUEUE_COUNT>;

    void runWavefront(Plan plan, uint patches, gl::Bindings bindings);
    void reservePaths(size_t bytes);

    Kernels& kernels_;
    gl::Buffer paths_;
    gl::Buffer queues_;
    std::array<gl::Readback<Queues>, 2> lateQueues_;
};

}  // namespace lucida
