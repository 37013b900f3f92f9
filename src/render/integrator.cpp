#include "render/integrator.h"

#include "core/input_limits.h"
#include "core/progress.h"
#include "core/stopwatch.h"
#include "pack/frame.h"

namespace lucida {

Integrator::Integrator(const DeviceScene& scene, Kernels& kernels, Layers& layers, Jobs& jobs)
    : scene_(scene), kernels_(kernels), layers_(layers), jobs_(jobs) {}

void Integrator::pose(const gpu::FrameBlock& frame, const RenderSettings& settings, int subdivision) {
    frame_ = frame;
    frame_.eyeInterior = scene_.interiorAt(frame_.eye);
    const bool maySkyBeShutOut = scene_.maySkyBeShutOut(frame_.eye);
    frame_.isUnderOpenSky = maySkyBeShutOut ? 0 : 1;
    const bool wantsPhotons = settings.caustics && frame_.maxBounces > 0 &&
                              (settings.sampling == Sampling::Mis || settings.compare == Sampling::Mis) &&
                              (maySkyBeShutOut || !scene_.casters().servesOutshoneLamps);
    photons_.restart(wantsPhotons ? scene_.casters() : PackedCasters(), subdivision, frame_);
    kernels_.include(scene_.needs());
    kernels_.include({featuresOf(frame_).add(gpu::FEATURE_CAUSTICS, photons_.isActive())});
}

void Integrator::restart(const RenderSettings& settings, int firstSample) {
    patches_.restart(frame_.size, settings.noise);
    guide_.restart(allowsGuiding(settings) && frame_.maxBounces > 0, patches_.count());
    firstSample_ = firstSample;
    nextPatch_ = 0;
    passesSeenByGuide_ = 0;
}

bool Integrator::isPrepared(Schedule schedule) const {
    return guide_.isPrepared() && scheduler_.isPrepared(pathPlan(schedule)) &&
           (!photons_.isActive() || scheduler_.isPrepared({schedule, false, true}));
}

void Integrator::prepare(Schedule schedule) {
    guide_.prepare();
    warmUp(pathPlan(schedule));
    if (photons_.isActive()) warmUp({schedule, false, true});
}

// A driver may compile only at first use, so each new kernel gets a dispatch that does no work.
void Integrator::warmUp(Scheduler::Plan plan) {
    if (!scheduler_.isPrepared(plan)) run(plan, frameOfJob(patches_.count(), 0, 1));
}

gpu::FrameBlock Integrator::frameOfJob(uint firstPatch, uint patches, uint passes) const {
    gpu::FrameBlock frame = frame_;
    frame.firstPatch = firstPatch;
    frame.patches = patches;
    frame.keepsGroups = 1;
    frame.passes = passes;
    return frame;
}

void Integrator::issue(gpu::FrameBlock frame, const gl::Texture& layers, const Jobs::Work& work, Meter::Reader reader,
                       bool isTrial) {
    gl::Bindings bindings = scene_.bindings();
    bindings.writes("accumulation", layers_[Layer::Light]).writes("layers", layers);
    patches_.addTo(bindings);
    guide_.addTo(frame, bindings);
    // The sums are cleared when the survey ends, so until then a trial may train, and after that it must not.
    if (isTrial) frame.training = frame.surveying;
    photons_.addTo(bindings);
    layers_.byGroup.addTo(bindings);
    jobs_.issue(frame, std::move(bindings), work, std::move(reader));
}

void Integrator::run(Scheduler::Plan plan, const gpu::FrameBlock& frame, Meter::Reader reader) {
    issue(
        frame, layers_.array(LayerGroup::PathParts),
        [&](const gl::Bindings& bindings) { scheduler_.run(plan, frame.patches, bindings); }, std::move(reader));
}

Meter::Reader Integrator::pathReader(double work) {
    return jobs_.counted(
        [this](const Meter::Reading& reading) {
            guide_.note(reading.counters);
            wasCutShort_ = reading.counters.unfinished > 0;
        },
        work);
}

// A wavefront that goes on to a pixel's next pass mixes paths of all lengths, and soon reads its slots at random. That
// is worth it only for a picture that would leave most slots empty.
uint Integrator::passesThatFit(Schedule schedule, double work) const {
    const bool fillsWavefront =
        schedule == Schedule::Wavefront && patches_.count() * gpu::PATCH_PIXELS > Scheduler::mostSlots / 2;
    if (kernels_.device().takesSoftwareKernels || photons_.isActive() || fillsWavefront) return 1;
    return static_cast<uint>(std::clamp<double>(work / patches_.count(), 1, gpu::MOST_PASSES));
}

// A job may hold several passes only if the host has nothing to do between them.
uint Integrator::passesOfNextJob(Schedule schedule, double work, int mostPasses) const {
    if (nextPatch_ > 0 || guide_.isTraining()) return 1;
    const int untilCheck = Patches::nextCheck(jobs_.progress.samples) - jobs_.progress.samples;
    return std::min<uint>(passesThatFit(schedule, work), std::max(std::min(mostPasses, untilCheck), 1));
}

bool Integrator::tracePhotonsOf(Schedule schedule, int sample, double seconds) {
    photons_.turnTo(sample, frame_);
    const uint patches = std::min(photons_.patchesLeft(), static_cast<uint>(photons_.pace.affordable(seconds)));
    if (patches == 0) return true;
    gpu::FrameBlock frame = frameOfJob(photons_.nextPatch(), patches, 1);
    frame.firstSample = sample;
    run({schedule, false, true}, frame, jobs_.counted([this, patches](const Meter::Reading& reading) {
        photons_.pace.note(reading.seconds, patches, reading.counters.rays, true);
        jobs_.progress.discarded += reading.counters.unfinished;
    }));
    photons_.advance(patches);
    return photons_.patchesLeft() == 0;
}

// A render that starts later in the sequence first repeats the samples that train the guide, and throws their light
// away. It then guides exactly as a render from the start does, so that checkpoints and parts add up to the same
// picture.
int Integrator::trace(Schedule schedule, double seconds, int mostPasses) {
    const int wanted = firstSample_ + jobs_.progress.samples;
    const bool onlyTrains = guide_.isTraining() && passesSeenByGuide_ < wanted;
    const int sample = onlyTrains ? passesSeenByGuide_ : wanted;
    if (!tracePhotonsOf(schedule, sample, seconds)) return 0;

    const double work = jobs_.pace.affordable(seconds);
    const uint patches =
        std::min({patches_.count() - nextPatch_, guide_.patchesUntilChange(), static_cast<uint>(work)});
    gpu::FrameBlock frame = frameOfJob(nextPatch_, patches, passesOfNextJob(schedule, work, mostPasses));
    frame.discardsLight = onlyTrains ? 1 : 0;
    frame.samplesTaken = jobs_.progress.samples;
    frame.firstSample = sample;
    run(pathPlan(schedule), frame, pathReader(patches * frame.passes));
    if (wasCutShort_ && !onlyTrains) finishInSteps(frame);
    if (patches == guide_.patchesUntilChange()) jobs_.settle();
    guide_.advance(patches);

    nextPatch_ += patches;
    if (nextPatch_ < patches_.count() && (!onlyTrains || guide_.isTraining())) return 0;
    nextPatch_ = 0;
    ++passesSeenByGuide_;
    if (onlyTrains) return 0;
    endPasses(static_cast<int>(frame.passes));
    return static_cast<int>(frame.passes);
}

// Makes up the samples that a driver has left out of a job by cutting its loops short.
void Integrator::finishInSteps(const gpu::FrameBlock& job) {
    for (uint pass = 0; pass < job.passes; ++pass) {
        for (uint done = 0; done < job.patches; done += Scheduler::mostResumed) {
            gpu::FrameBlock step =
                frameOfJob(job.firstPatch + done, std::min(Scheduler::mostResumed, job.patches - done), 1);
            step.firstSample = job.firstSample + pass;
            step.samplesTaken = job.samplesTaken + pass;
            for (bool isStarting = true; isStarting || wasCutShort_; isStarting = false) {
                const auto resume = [&](const gl::Bindings& bindings) {
                    scheduler_.resume(guide_.isActive(), step.patches, isStarting, bindings);
                };
                issue(step, layers_.array(LayerGroup::PathParts), resume, pathReader(0));
            }
        }
    }
    jobs_.progress.resumed += job.patches;
}

void Integrator::endPasses(int count) {
    jobs_.progress.samples += count;
    gl::Bindings film;
    film.reads("accumulation", layers_[Layer::Light]).reads("FrameUniforms", jobs_.frameUniforms());
    patches_.addTo(film);
    patches_.retireConverged(jobs_.progress.samples, film);
}

double Integrator::measure(Schedule schedule, double seconds) {
    double secondsAPass = 0;
    if (photons_.isActive()) {
        photons_.turnTo(limits::samples, frame_);  // no pass has this number, so the next one traces its photons anew
        secondsAPass +=
            secondsAPatch({schedule, false, true}, photons_.patchesLeft(), seconds / 2) * photons_.patchesLeft();
    }
    secondsAPass += secondsAPatch(pathPlan(schedule), patches_.count(), seconds) * patches_.count();
    return patches_.count() * gpu::PATCH_PIXELS / secondsAPass;
}

// Only the later half of the time counts: by then jobs have their full size, and a GPU its full clock.
double Integrator::secondsAPatch(Scheduler::Plan plan, uint patchesOfPass, double seconds) {
    warmUp(plan);
    jobs_.settle();
    Pace pace = plan.isOfPhotons ? photons_.pace : jobs_.pace;
    const Stopwatch stopwatch;
    double timedWork = 0;
    double timedSeconds = 0;
    for (uint first = 0, pass = 0; stopwatch.seconds() < seconds || timedSeconds == 0;) {
        throwIfCancelled();
        const double work = pace.affordable(seconds / 4);
        const uint patches = std::min(patchesOfPass - first, static_cast<uint>(work));
        const uint passes = passesThatFit(plan.schedule, work);
        gpu::FrameBlock frame = frameOfJob(first, patches, passes);
        frame.discardsLight = 1;
        frame.firstSample = pass;
        const Stopwatch job;
        std::uint64_t rays = 0;
        issue(
            frame, layers_.array(LayerGroup::PathParts),
            [&](const gl::Bindings& bindings) { scheduler_.run(plan, patches, bindings); },
            [&](const Meter::Reading& reading) { rays = reading.counters.rays; }, true);
        jobs_.settle();
        pace.note(job.seconds(), patches * passes, rays, true);
        // The first job is never timed, since a driver may still compile or allocate in it.
        if (pass > 0 && stopwatch.seconds() > seconds / 2) {
            timedWork += patches * passes;
            timedSeconds += job.seconds();
        }
        first = (first + patches) % patchesOfPass;
        pass += passes;
    }
    return timedSeconds / timedWork;
}

}  // namespace lucida
