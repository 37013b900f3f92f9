#pragma once

#include "render/device_scene.h"
#include "render/jobs.h"
#include "render/layers.h"
#include "render/patches.h"
#include "render/path_guide.h"
#include "render/photon_map.h"
#include "render/scheduler.h"

namespace lucida {

// The path tracer's host side. For each pass it traces the photons, and then the camera paths of the patches that have
// not converged, in jobs of a size that the pace allows. It trains the path guide on the way.
class Integrator {
public:
    // All of these must outlive it.
    Integrator(const DeviceScene& scene, Kernels& kernels, Layers& layers, Jobs& jobs);

    // Takes the camera and the settings for the next samples, after the device's scene has been updated.
    void pose(const gpu::FrameBlock& frame, const RenderSettings& settings, int subdivision);
    // Starts a picture, at this sample of the sequence. Call `pose` first.
    void restart(const RenderSettings& settings, int firstSample);
    // Goes on from a checkpoint of `samples` passes, whose light tells which patches had converged.
    void resume(const Raster<vec4>& light, int samples) { patches_.retireBehind(light, samples); }

    bool isPrepared(Schedule schedule) const;
    void prepare(Schedule schedule);

    // Issues one job of about `seconds`, with at most `mostPasses`. Returns how many passes that has completed, which
    // the progress then counts.
    int trace(Schedule schedule, double seconds, int mostPasses);
    // Issues one job of photons for this pass of the picture. Returns whether its photon map is complete.
    bool tracePhotons(Schedule schedule, int pass, double seconds) {
        return tracePhotonsOf(schedule, firstSample_ + pass, seconds);
    }
    // Issues a job for another kernel that traces rays, with the same camera. `frame` has that job's own members set.
    void issue(gpu::FrameBlock frame, const gl::Texture& layers, const Jobs::Work& work, Meter::Reader reader,
               bool isTrial = false);
    // Samples a second under this schedule, with the photons and the guide. The picture stays as it is.
    double measure(Schedule schedule, double seconds);

    const gpu::FrameBlock& frame() const { return frame_; }
    bool isTrainingGuide() const { return guide_.isTraining(); }
    int firstSample() const { return firstSample_; }
    const Patches& patches() const { return patches_; }
    double passFraction() const { return static_cast<double>(nextPatch_) / std::max(patches_.count(), 1U); }

private:
    Scheduler::Plan pathPlan(Schedule schedule) const { return {schedule, guide_.isActive()}; }
    gpu::FrameBlock frameOfJob(uint firstPatch, uint patches, uint passes) const;
    void run(Scheduler::Plan plan, const gpu::FrameBlock& frame, Meter::Reader reader = {});
    double secondsAPatch(Scheduler::Plan plan, uint patchesOfPass, double seconds);
    void warmUp(Scheduler::Plan plan);
    Meter::Reader pathReader(double work);
    uint passesThatFit(Schedule schedule, double work) const;
    uint passesOfNextJob(Schedule schedule, double work, int mostPasses) const;
    bool tracePhotonsOf(Schedule schedule, int sample, double seconds);
    void finishInSteps(const gpu::FrameBlock& job);
    void endPasses(int count);

    const DeviceScene& scene_;
    Kernels& kernels_;
    Layers& layers_;
    Jobs& jobs_;
    Scheduler scheduler_{kernels_};
    PathGuide guide_{kernels_.device()};
    PhotonMap photons_{jobs_.pace};
    Patches patches_;

    gpu::FrameBlock frame_{};  // without the members that describe a job
    int firstSample_ = 0;
    uint nextPatch_ = 0;
    int passesSeenByGuide_ = 0;
    bool wasCutShort_ = false;  // whether the driver left the last job that was read unfinished
};

}  // namespace lucida
