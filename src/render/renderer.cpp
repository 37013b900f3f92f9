#include "render/renderer.h"

#include <bit>
#include "scene/light_groups.h"

#include "core/progress.h"
#include "core/stopwatch.h"
#include "pack/frame.h"

namespace lucida {
namespace {

auto restartingPart(const Request& request) {
    return std::tie(request.region, request.firstSample, request.tracksNoise, request.splitsBounces, request.moving,
                    request.subdivision, request.extraWalks);
}

// The frames go round the first samples of the sequence, since the photons of later ones are noisier.
int firstSampleOf(const Request& request) {
    constexpr int round = 32;
    return request.firstSample + (request.moving ? request.moving->number % round : 0);
}

// Each frame takes the ranks that follow those of the frame before, so that all pixels have their turn.
void choosePixels(gpu::FrameBlock& frame, MovingFrame moving) {
    const auto ranks = static_cast<std::uint64_t>(std::ldexp(moving.share, 32));
    frame.firstRank = static_cast<uint>(ranks * moving.number);
    frame.skippedRanks = static_cast<uint>((std::uint64_t{1} << 32) - ranks);
}

// Subpixels are plain boxes. The darkroom applies the film's filter when it joins them.
void subdivide(gpu::FrameBlock& frame, uint subdivision) {
    frame.filmSize *= subdivision;
    frame.origin *= subdivision;
    frame.size *= subdivision;
    if (subdivision > 1) frame.wideFilter = 0;
}

int pathLayersOf(const Request& request) {
    return request.splitsBounces ? slicesIn(LayerGroup::PathParts)
           : request.tracksNoise ? sliceOf(Layer::Emission) + 1
                                 : 0;
}

}  // namespace

Request withSurfaceLayers(Request request) {
    request.surfaceSamples = 256;
    return request;
}

Request withDenoising(Request request) {
    request.tracksNoise = true;
    request.surfaceSamples = std::max(request.surfaceSamples, 32);
    return request;
}

bool needsMatte(const Scene& scene) {
    return scene.film.hasCoverage() ||
           std::ranges::any_of(scene.objects, [](const Object& o) { return o.shadowCatcher && !o.hidden; });
}

Renderer::Renderer(const gl::Device& device, std::optional<Schedule> schedule)
    : schedule_(schedule ? schedule : forcedSchedule()), deviceScene_(device), kernels_(device), jobs_(device) {}

bool Renderer::update(const Scene& scene, Warnings& warnings, const Request& request) {
    Scene traced = tracedPart(scene);
    const bool restarts = scene_ != traced || restartingPart(request) != restartingPart(request_);
    request_ = request;
    if (restarts) {
        if (scene_) scene_->camera = traced.camera;
        if (scene_ != traced) jobs_.pace.expectAnotherScene();
        scene_.reset();
        restart(scene, warnings);
        jobs_.pace.expectAnotherView(mostRaysOfAPath(integrator_.frame(), deviceScene_.needs().features));
        scene_ = std::move(traced);
    } else if (mixOf(deviceScene_.lightGroups(), scene.film.mix) != mixOf(deviceScene_.lightGroups(), mix_)) {
        deviceScene_.setMix(scene.film.mix);
        layers_.byGroup.remix(scene.film.mix, layers_);
        layerKernels_.redoLight();
    }
    mix_ = scene.film.mix;
    layerKernels_.want(LayerGroup::FirstHit, request.identifies ? 1 : 0, request.picks);
    layerKernels_.want(LayerGroup::Surface, request.surfaceSamples);
    layerKernels_.want(LayerGroup::Ranks, request.rankSamples);
    layerKernels_.want(LayerGroup::Cue, request.cueSamples);
    layerKernels_.want(LayerGroup::Matte, needsMatte(scene) ? limits::samples : 0);
    return restarts;
}

void Renderer::restart(const Scene& scene, Warnings& warnings) {
    const ivec2 size = request_.subdivision * (request_.region ? request_.region->size : scene.film.size());
    if (std::max(size.x, size.y) > device().textureSide) {
        throw Error("a picture of {} x {} pixels is too large for this device, which allows {} a side", size.x, size.y,
                    device().textureSide);
    }
    pose(scene, warnings);
    if (!schedule_) {
        const Workload work = workload();
        if (std::exchange(workloadLookedUp_, work.key) != work.key) schedule_ = knownSchedule(work);
    }
    isBroken_ = true;  // until the layers have found room on the device
    if (!needsMatte(scene)) layers_.keep(LayerGroup::Matte, 0);
    layers_.restart(size, request_.subdivision);
    layers_.need(Layer::Light);
    layers_.byGroup.restart(deviceScene_.lightGroups(), size);
    layers_.keep(LayerGroup::PathParts, pathLayersOf(request_));
    if (request_.tracksNoise) layers_.need(Layer::Older);
    RenderSettings settings = scene.render;
    settings.guiding &= !request_.moving;  // one frame is over before the guide has learnt anything
    integrator_.restart(settings, firstSampleOf(request_));
    layerKernels_.restart(request_.extraWalks);
    jobs_.restart();
    isBroken_ = false;
}

void Renderer::pose(const Scene& scene, Warnings& warnings) {
    gpu::FrameBlock frame = packFrame(scene);
    frame.origin = request_.region ? request_.region->origin : ivec2(0);
    frame.size = request_.region ? request_.region->size : scene.film.size();
    subdivide(frame, request_.subdivision);
    frame.pathLayers = pathLayersOf(request_);
    if (request_.moving) choosePixels(frame, *request_.moving);
    isBroken_ = true;
    deviceScene_.update(scene, warnings);
    integrator_.pose(frame, scene.render, request_.subdivision);
    isBroken_ = false;
}

void Renderer::restore(const LayerPixels& saved, const Progress& progress, const GroupPixels& byGroup) {
    layers_.byGroup.write(byGroup);
    for (const auto& [layer, pixels] : saved) layers_.need(layer).write(pixels);
    layerKernels_.resume(saved);
    integrator_.resume(saved.at(Layer::Light), progress.samples);
    jobs_.restart(progress);
}

// On a CPU the wavefront is several times slower, so the trial would only double the first compiling.
bool Renderer::isToChooseSchedule() const {
    constexpr int fewestPixelsToTime = 1 << 18;  // a smaller picture does not fill a GPU
    return !schedule_ && !device().takesSoftwareKernels &&
           std::int64_t{integrator_.patches().count()} * gpu::PATCH_PIXELS >= fewestPixelsToTime;
}

bool Renderer::isPrepared() const {
    return deviceScene_.isPrepared() && !isToChooseSchedule() && integrator_.isPrepared(schedule()) &&
           layerKernels_.isPrepared() && (snapshotKernel_ || !request_.tracksNoise);
}

void Renderer::prepare() {
    if (isPrepared()) return;
    const Activity activity("Compiling shaders for this scene");
    const Stopwatch stopwatch;
    // A software driver compiles one kernel after the other, so there each waits until it is certain to be needed.
    if (!device().isSoftware) kernels_.compile(likelyKernels(kernels_.features()));
    deviceScene_.prepare();
    if (isToChooseSchedule())
        schedule_ = chooseSchedule(workload(), [&](Schedule each, double seconds) { return measure(each, seconds); });
    integrator_.prepare(schedule());
    layerKernels_.prepare();
    if (request_.tracksNoise && !snapshotKernel_) takeSnapshot(infinity);
    settle();
    jobs_.progress.preparingSeconds += stopwatch.seconds();
}

// All that this scene may come to need: guiding is given up in the course of most pictures, and moving frames lack it.
std::set<Kernel> Renderer::likelyKernels(const Features& features) const {
    std::set<Kernel> kernels = layerKernels_.wanted();
    const auto add = [&](Scheduler::Plan plan) {
        for (const Kernel& kernel : Scheduler::kernelsOf(plan, features)) kernels.insert(kernel);
    };
    for (const Schedule each : schedules) {
        if (each != schedule() && !isToChooseSchedule()) continue;
        add({each});
        if (scene_ && allowsGuiding(scene_->render)) add({.schedule = each, .isGuided = true});
        if (features.has(gpu::FEATURE_CAUSTICS)) add({.schedule = each, .isOfPhotons = true});
    }
    return kernels;
}

std::optional<KernelOrder> Renderer::kernelsToCompile(const KernelOptions& likely) const {
    const std::optional<KernelOptions> options = kernels_.optionsToCompile(likely);
    if (!options) return std::nullopt;
    return KernelOrder{device(), *options, likelyKernels(options->features)};
}

double Renderer::measure(Schedule schedule, double seconds) {
    deviceScene_.prepare();
    return integrator_.measure(schedule, seconds);
}

// The other layers go first, so that a finished pass has all its layers.
bool Renderer::sample(double seconds, int mostPasses) {
    throwIfCancelled();
    if (isFinished()) return false;
    prepare();
    const Stopwatch total;
    const auto hasTimeForAJob = [&] {
        return total.seconds() + jobs_.pace.secondsFor(jobs_.pace.affordable(0)) < seconds;
    };
    int passes = 0;
    if (layerKernels_.advance(schedule(), progress().samples + 1, seconds)) {
        do {
            passes = integrator_.trace(schedule(), seconds - total.seconds(), mostPasses);
        } while (passes == 0 && hasTimeForAJob() && isPrepared());
    }
    if (passes > 0 && request_.tracksNoise && std::has_single_bit(static_cast<uint>(progress().samples)))
        takeSnapshot(static_cast<float>(progress().samples));
    jobs_.addHostSeconds(total.seconds());
    return passes > 0;
}

bool Renderer::catchUp(double seconds) {
    throwIfCancelled();
    prepare();
    const bool hasCaughtUp = layerKernels_.advance(schedule(), std::max(progress().samples, 1), seconds);
    settle();
    return hasCaughtUp;
}

// Of the pixels that have this many samples.
void Renderer::takeSnapshot(float samples) {
    if (!snapshotKernel_) snapshotKernel_.emplace(layerDefinitions() + gl::include("kernels/snapshot.comp"));
    gl::dispatch(*snapshotKernel_,
                 gl::Bindings()
                     .reads("lightLayer", accumulation())
                     .writes("layers", layers_.array(LayerGroup::Snapshot))
                     .constant("samples", samples),
                 gl::groupsOver(layers_.size()));
}

std::optional<Pick> Renderer::pick(vec2 position, std::optional<ivec2> size) {
    if (!scene_) return std::nullopt;
    prepare();
    return layerKernels_.pick(position, size.value_or(scene_->film.size()));
}

}  // namespace lucida
