#include "render/renderer.h"

#include <bit>

#include "core/stopwatch.h"
#include "pack/frame.h"

namespace lucida {
namespace {

constexpr int fewestPixelsToTime = 1 << 18;  // a smaller picture does not fill a GPU
constexpr std::array bounceLayers{Layer::Emission, Layer::Direct, Layer::SecondBounce};

auto restartingPart(const Request& request) {
    return std::tie(request.region, request.firstSample, request.tracksNoise, request.splitsBounces);
}

}  // namespace

bool needsMatte(const Scene& scene) {
    return scene.film.hasCoverage() ||
           std::ranges::any_of(scene.objects, [](const Object& o) { return o.shadowCatcher && !o.hidden; });
}

Renderer::Renderer(gl::Device device, std::optional<Schedule> schedule)
    : device_(std::move(device)),
      schedule_(schedule ? schedule : knownSchedule(device_)),
      deviceScene_(device_),
      guide_(device_),
      kernels_(device_),
      pace_(device_.isSoftware ? 4 : 256) {}

bool Renderer::update(const Scene& scene, Warnings& warnings, const Request& request) {
    Scene traced = tracedPart(scene);
    const bool restarts = scene_ != traced || restartingPart(request) != restartingPart(request_);
    request_ = request;
    if (restarts) {
        if (scene_) scene_->camera = traced.camera;
        if (scene_ != traced) pace_.expectAnotherScene();
        restart(traced, warnings);
        pace_.expectAnotherView((std::min(frame_.maxBounces, 16U) + 1) * (frame_.lightSamples + 1));
        scene_ = std::move(traced);
    }
    sidePasses_[Identity].mostSamples = request.identifies ? 1 : 0;
    sidePasses_[Surfaces].mostSamples = request.surfaceSamples;
    sidePasses_[Matte].mostSamples = needsMatte(scene) ? limits::samples : 0;
    for (const SidePass& pass : sidePasses_) {
        if (!isWanted(pass)) continue;
        layers_.need(pass.first);
        layers_.need(pass.last);
    }
    return restarts;
}

void Renderer::restart(const Scene& scene, Warnings& warnings) {
    const Region region = request_.region.value_or(Region{{0, 0}, scene.film.size()});
    if (std::max(region.size.x, region.size.y) > device_.textureSide) {
        throw Error("a picture of {} x {} pixels is too large for this device, which allows {} a side", region.size.x,
                    region.size.y, device_.textureSide);
    }
    pose(scene, warnings);

    for (size_t i = frame_.bounceLayers; i < bounceLayers.size(); ++i) layers_.drop(bounceLayers[i]);
    for (const Layer layer : {Layer::Backdrop, Layer::Matte}) {
        if (!needsMatte(scene)) layers_.drop(layer);
    }
    layers_.restart(region.size);
    layers_.need(Layer::Light);
    for (const Layer layer : {Layer::Older, Layer::Newer}) {
        if (request_.tracksNoise) layers_.need(layer);
    }
    for (size_t i = 0; i < frame_.bounceLayers; ++i) layers_.need(bounceLayers[i]);
    for (SidePass& pass : sidePasses_) pass.samples = pass.nextRow = 0;
    patches_.restart(frame_.size, scene.render.noise);
    guide_.restart(scene.render.guiding && scene.render.sampling == Sampling::Mis && !scene.render.compare &&
                       frame_.maxBounces > 0,
                   patches_.count());
    nextPatch_ = 0;
    passesSeen_ = 0;
    ++restarts_;
    hostSeconds_ = deviceSeconds_ = 0;
    progress_ = {};
}

void Renderer::pose(const Scene& scene, Warnings& warnings) {
    frame_ = packFrame(scene);
    frame_.origin = request_.region ? request_.region->origin : ivec2(0);
    frame_.size = request_.region ? request_.region->size : scene.film.size();
    frame_.bounceLayers = request_.splitsBounces ? bounceLayers.size() : request_.tracksNoise ? 1 : 0;
    deviceScene_.update(scene, warnings);
    frame_.eyeInterior = deviceScene_.interiorAt(frame_.eye);
    const bool wantsPhotons = scene.render.caustics && frame_.maxBounces > 0 &&
                              (scene.render.sampling == Sampling::Mis || scene.render.compare == Sampling::Mis);
    photons_.restart(wantsPhotons ? deviceScene_.casters() : PackedCasters(), frame_);
    kernels_.include(deviceScene_.needs());
    kernels_.include({featuresOf(frame_).add(gpu::FEATURE_CAUSTICS, photons_.isActive())});
}

bool Renderer::isWanted(const SidePass& pass) const {
    return pass.mostSamples > 0 || (request_.picks && pass.first == Layer::Identity);
}

bool Renderer::isToChooseSchedule() const {
    return !schedule_ && std::int64_t{patches_.count()} * gpu::PATCH_PIXELS >= fewestPixelsToTime;
}

bool Renderer::isPrepared() const {
    const auto isCompiled = [&](const SidePass& pass) { return !isWanted(pass) || kernels_.has({pass.shader}); };
    return deviceScene_.isPrepared() && guide_.isPrepared() && !isToChooseSchedule() && scheduler_.isPrepared(plan()) &&
           (!photons_.isActive() || scheduler_.isPrepared(photonPlan())) && (remember_ || !request_.tracksNoise) &&
           std::ranges::all_of(sidePasses_, isCompiled);
}

// A driver may compile only at first use, so each new kernel gets a dispatch that does no work.
void Renderer::prepare() {
    if (isPrepared()) return;
    const Stopwatch stopwatch;
    deviceScene_.prepare();
    guide_.prepare();
    if (isToChooseSchedule()) chooseSchedule();
    warmUp(plan());
    if (photons_.isActive()) warmUp(photonPlan());
    if (request_.tracksNoise && !remember_) remember(infinity);
    for (const SidePass& pass : sidePasses_) {
        if (isWanted(pass) && !kernels_.has({pass.shader})) traceRows(pass, layers_.size().y, 1);
    }
    settle();
    progress_.preparingSeconds += stopwatch.seconds();
}

void Renderer::warmUp(Scheduler::Plan plan) {
    if (scheduler_.isPrepared(plan)) return;
    describeJob(patches_.count(), 0, 1);
    dispatch([&] { scheduler_.run(plan, 0); });
}

// Where the choice cannot be kept, every run would pay for it again.
void Renderer::chooseSchedule() {
    constexpr double trialSeconds = 0.4;
    schedule_ = Schedule::Single;
    if (!rememberSchedule(device_, *schedule_)) return;
    if (measure(Schedule::Wavefront, trialSeconds) > measure(Schedule::Single, trialSeconds))
        schedule_ = Schedule::Wavefront;
    rememberSchedule(device_, *schedule_);
}

// The later half counts: by then jobs have their full size, and a GPU its full clock.
double Renderer::measure(Schedule schedule, double seconds) {
    deviceScene_.prepare();
    warmUp({schedule});
    settle();
    Pace pace = pace_;
    const Stopwatch stopwatch;
    glm::dvec2 timed(0);  // samples and seconds
    for (uint first = 0, pass = 0; stopwatch.seconds() < seconds || timed.y == 0;) {
        const double work = pace.affordable(seconds / 4);
        const uint patches = std::min(patches_.count() - first, static_cast<uint>(work));
        const uint passes = device_.takesSoftwareKernels
                                ? 1
                                : std::clamp(static_cast<uint>(work / patches_.count()), 1U, gpu::MOST_PASSES);
        frame_.discardsLight = 1;
        frame_.firstSample = pass;
        describeJob(first, patches, passes);
        const Stopwatch job;
        std::uint64_t rays = 0;
        dispatch([&] { scheduler_.run({schedule}, patches); },
                 [&](const Meter::Reading& reading) { rays = reading.counters.rays; });
        meter_.read();
        pace.note(job.seconds(), patches * passes, rays, true);
        if (stopwatch.seconds() > seconds / 2) timed += glm::dvec2(patches * passes * gpu::PATCH_PIXELS, job.seconds());
        first = (first + patches) % patches_.count();
        pass += passes;
    }
    return timed.x / timed.y;
}

void Renderer::restore(const LayerPixels& saved, const Progress& progress) {
    for (const auto& [layer, pixels] : saved) layers_.need(layer).write(pixels);
    for (SidePass* pass : {&sidePasses_[Surfaces], &sidePasses_[Matte]}) {
        if (saved.contains(pass->first))
            pass->samples = static_cast<int>(std::ranges::min(saved.at(pass->first).pixels, {}, &vec4::a).a);
    }
    patches_.retireBehind(saved.at(Layer::Light), progress.samples);
    progress_ = progress;
    hostSeconds_ = deviceSeconds_ = progress.seconds;
}

void Renderer::dispatch(const std::function<void()>& work, const Meter::Reader& reader) {
    deviceScene_.bind();
    accumulation().bindImage(IMAGE_ACCUMULATION, GL_READ_WRITE);
    patches_.bind();
    guide_.bind(frame_);
    photons_.bind();
    frameUniforms_.store(frame_);
    frameUniforms_.bind(GL_UNIFORM_BUFFER, BLOCK_FRAME);
    meter_.measure(work, reader);
    // A software driver has done the work by now; and what a driver has cut short must be made up before the next.
    meter_.read(device_.takesSoftwareKernels || device_.capsLoops ? 0 : 1);
}

Meter::Reader Renderer::progressReader(double work) {
    return [this, work, picture = restarts_](const Meter::Reading& reading) {
        const gpu::Counters& counters = reading.counters;
        if (work > 0) pace_.note(reading.seconds, work, counters.rays, picture == restarts_);
        if (picture != restarts_) return;
        guide_.note(counters);
        wasCutShort_ = counters.unfinished > 0;
        progress_.rays += counters.rays;
        progress_.discarded += counters.discarded;
        deviceSeconds_ += reading.seconds;
        progress_.seconds = std::max(hostSeconds_, deviceSeconds_);
    };
}

void Renderer::settle() {
    meter_.read();
}

bool Renderer::sample(double seconds, int mostPasses) {
    if (isFinished()) return false;
    prepare();
    const Stopwatch total;
    int passes = 0;
    if (advanceSidePasses(progress_.samples + 1, seconds)) {
        do {
            passes = tracePatches(seconds - total.seconds(), mostPasses);
        } while (passes == 0 && total.seconds() + pace_.secondsFor(pace_.affordable(0)) < seconds && isPrepared());
    }
    if (passes > 0) endPasses(passes);
    hostSeconds_ += total.seconds();
    progress_.seconds = std::max(hostSeconds_, deviceSeconds_);
    return passes > 0;
}

bool Renderer::catchUp(double seconds) {
    prepare();
    const bool hasCaughtUp = advanceSidePasses(std::max(progress_.samples, 1), seconds);
    settle();
    return hasCaughtUp;
}

bool Renderer::advanceSidePasses(int samples, double seconds) {
    constexpr int rowsAtOnce = 8;  // a work group's, at most
    const Stopwatch total;
    const ivec2 size = layers_.size();
    bool isFirst = true;
    for (SidePass& pass : sidePasses_) {
        while (pass.samples < std::min(samples, pass.mostSamples)) {
            if (!std::exchange(isFirst, false) && total.seconds() >= seconds) return false;
            if (pass.first == Layer::Backdrop &&
                !tracePhotons(request_.firstSample + pass.samples, seconds - total.seconds()))
                continue;
            const double rows = pace_.affordable(seconds - total.seconds()) * gpu::PATCH_PIXELS / size.x;
            const int count = std::min(static_cast<int>(rows / rowsAtOnce + 1) * rowsAtOnce, size.y - pass.nextRow);
            traceRows(pass, pass.nextRow, count);
            pass.nextRow = (pass.nextRow + count) % size.y;
            if (pass.nextRow == 0) ++pass.samples;
        }
    }
    return true;
}

void Renderer::traceRows(const SidePass& pass, int first, int count) {
    layers_.need(pass.first).bindImage(IMAGE_FIRST, GL_READ_WRITE);
    layers_.need(pass.last).bindImage(IMAGE_SECOND, GL_READ_WRITE);
    frame_.samplesTaken = pass.samples;
    frame_.firstSample = request_.firstSample + pass.samples;
    frame_.firstPatch = first;
    const uvec2 groups = (uvec2(frame_.size.x, count) + groupShape(device_) - 1U) / groupShape(device_);
    const gl::Program& kernel = kernels_.get({pass.shader});
    dispatch([&] { kernel.dispatch(groups.x, groups.y); },
             [this](const Meter::Reading& reading) { progress_.discarded += reading.counters.discarded; });
}

void Renderer::describeJob(uint firstPatch, uint patches, uint passes) {
    frame_.firstPatch = firstPatch;
    frame_.patches = patches;
    frame_.passes = passes;
    // The unused ones too: llvmpipe compiles a kernel anew for each pattern of bound images.
    for (size_t i = 0; i < bounceLayers.size(); ++i)
        layers_[i < frame_.bounceLayers ? bounceLayers[i] : Layer::Light].bindImage(IMAGE_FIRST + i, GL_READ_WRITE);
}

// A job ends where something is done between passes.
uint Renderer::passesOfNextJob(double work, int mostPasses) const {
    if (device_.takesSoftwareKernels || nextPatch_ > 0 || guide_.isTraining() || photons_.isActive()) return 1;
    const int untilCheck = Patches::nextCheck(progress_.samples) - progress_.samples;
    return std::clamp<uint>(std::min({static_cast<int>(work / patches_.count()), mostPasses, untilCheck}), 1,
                            gpu::MOST_PASSES);
}

// One job of them. Returns whether the map of this sample of the sequence is complete.
bool Renderer::tracePhotons(int sample, double seconds) {
    photons_.turnTo(sample, frame_);
    const uint patches = std::min(photons_.patchesLeft(), static_cast<uint>(photons_.pace.affordable(seconds)));
    if (patches == 0) return true;
    frame_.firstSample = sample;
    describeJob(photons_.nextPatch(), patches, 1);
    dispatch([&] { scheduler_.run(photonPlan(), patches); },
             [this, patches, note = progressReader()](const Meter::Reading& reading) {
                 photons_.pace.note(reading.seconds, patches, reading.counters.rays, true);
                 progress_.discarded += reading.counters.unfinished;
                 note(reading);
             });
    photons_.advance(patches);
    return photons_.patchesLeft() == 0;
}

// A render that starts later in the sequence first goes through the samples that the guide learns from, and throws
// their light away. So it guides exactly as a render from the start does. Returns how many passes it has completed.
int Renderer::tracePatches(double seconds, int mostPasses) {
    const int sample = request_.firstSample + progress_.samples;
    const bool onlyTrains = guide_.isTraining() && passesSeen_ < sample;
    if (!tracePhotons(onlyTrains ? passesSeen_ : sample, seconds)) return 0;
    frame_.discardsLight = onlyTrains ? 1 : 0;
    frame_.samplesTaken = progress_.samples;
    frame_.firstSample = onlyTrains ? passesSeen_ : sample;

    const double work = pace_.affordable(seconds);
    const uint patches =
        std::min({patches_.count() - nextPatch_, guide_.patchesUntilChange(), static_cast<uint>(work)});
    const uint passes = passesOfNextJob(work, mostPasses);
    describeJob(nextPatch_, patches, passes);
    dispatch([&] { scheduler_.run(plan(), patches); }, progressReader(patches * passes));
    if (wasCutShort_ && !onlyTrains) finishInSteps(nextPatch_, patches, passes);
    if (patches == guide_.patchesUntilChange()) settle();
    guide_.advance(patches);
    nextPatch_ += patches;
    if (nextPatch_ < patches_.count() && (!onlyTrains || guide_.isTraining())) return 0;
    nextPatch_ = 0;
    ++passesSeen_;
    return onlyTrains ? 0 : static_cast<int>(passes);
}

void Renderer::finishInSteps(uint firstPatch, uint patches, uint passes) {
    for (uint pass = 0; pass < passes; ++pass, ++frame_.firstSample, ++frame_.samplesTaken) {
        for (uint done = 0; done < patches; done += Scheduler::mostResumed) {
            describeJob(firstPatch + done, std::min(Scheduler::mostResumed, patches - done), 1);
            for (bool isStarting = true; isStarting || wasCutShort_; isStarting = false)
                dispatch([&] { scheduler_.resume(guide_.isActive(), frame_.patches, isStarting); }, progressReader());
        }
    }
    progress_.resumed += patches;
}

void Renderer::endPasses(int count) {
    progress_.samples += count;
    patches_.retireConverged(progress_.samples);
    if (request_.tracksNoise && std::has_single_bit(static_cast<uint>(progress_.samples)))
        remember(static_cast<float>(progress_.samples));
}

void Renderer::remember(float samples) {
    if (!remember_) remember_.emplace(gl::include("kernels/remember.comp"));
    accumulation().bindImage(0, GL_READ_ONLY);
    layers_[Layer::Newer].bindImage(1, GL_READ_WRITE);
    layers_[Layer::Older].bindImage(2, GL_WRITE_ONLY);
    glProgramUniform1f(remember_->id(), 0, samples);
    remember_->dispatchOver(layers_.size());
}

std::optional<Pick> Renderer::pick(vec2 position) {
    if (!scene_) return std::nullopt;
    prepare();
    const ivec2 pixel = glm::clamp(ivec2(position * vec2(layers_.size())), ivec2(0), layers_.size() - 1);
    traceRows(sidePasses_[Identity], pixel.y, 1);
    const vec4 found = layers_[Layer::Identity].readPixel(pixel);
    if (found.x == 0) return std::nullopt;
    const vec4 facing = layers_[Layer::Facing].readPixel(pixel);
    return Pick{static_cast<size_t>(found.x) - 1, static_cast<uint>(facing.w), found.y, static_cast<uint>(found.z) - 1,
                facing};
}

}  // namespace lucida
