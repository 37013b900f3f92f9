#include "render/renderer.h"

#include <bit>

#include "core/stopwatch.h"
#include "pack/frame.h"

namespace lucida {
namespace {

constexpr double longestDispatch = 0.1;  // seconds; drivers reset a GPU after about 2
constexpr uint mostGroups = 65535;       // all that OpenGL promises
constexpr std::string_view tracePass = "schedule/single.comp";
constexpr std::array bounceLayers{Layer::Emission, Layer::Direct, Layer::SecondBounce};

auto restartingPart(const Request& request) {
    return std::tie(request.region, request.firstSample, request.tracksNoise, request.splitsBounces);
}

}  // namespace

bool needsMatte(const Scene& scene) {
    return scene.film.background == Background::Transparent ||
           std::ranges::any_of(scene.objects, [](const Object& o) { return o.shadowCatcher && !o.hidden; });
}

Renderer::Renderer(gl::Device device)
    : device_(std::move(device)), deviceScene_(device_), guide_(device_), kernels_(device_) {}

bool Renderer::update(const Scene& scene, Warnings& warnings, const Request& request) {
    Scene traced = tracedPart(scene);
    const bool restarts = scene_ != traced || restartingPart(request) != restartingPart(request_);
    request_ = request;
    if (restarts) {
        // A camera move leaves the cost of a patch about as it was; anything else may not.
        if (scene_) scene_->camera = traced.camera;
        if (scene_ != traced) secondsPerPatch_ = std::max(secondsPerPatch_, longestDispatch / 256);
        restart(traced, warnings);
        scene_ = std::move(traced);
    }
    sidePasses_[Identity].mostSamples = request.identifies ? 1 : 0;
    sidePasses_[Surfaces].mostSamples = request.surfaceSamples;
    sidePasses_[Matte].mostSamples = needsMatte(scene) ? limits::samples : 0;
    prepareKernels();
    return restarts;
}

void Renderer::restart(const Scene& scene, Warnings& warnings) {
    const Region region = request_.region.value_or(Region{{0, 0}, scene.film.size()});
    if (std::max(region.size.x, region.size.y) > device_.textureSide) {
        throw Error("a picture of {} x {} pixels is too large for this device, which allows {} a side", region.size.x,
                    region.size.y, device_.textureSide);
    }
    frame_ = packFrame(scene);
    frame_.origin = region.origin;
    frame_.size = region.size;
    frame_.bounceLayers = request_.splitsBounces ? bounceLayers.size() : request_.tracksNoise ? 1 : 0;
    deviceScene_.update(scene, warnings);
    kernels_.include(deviceScene_.needs());
    kernels_.include({featuresOf(frame_)});

    for (size_t i = frame_.bounceLayers; i < bounceLayers.size(); ++i) layers_.drop(bounceLayers[i]);
    for (const Layer layer : {Layer::Backdrop, Layer::Matte}) {
        if (!needsMatte(scene)) layers_.drop(layer);
    }
    layers_.restart(region.size);
    layers_.need(Layer::Light);
    if (request_.tracksNoise) layers_.need(Layer::Older);
    for (size_t i = 0; i < frame_.bounceLayers; ++i) layers_.need(bounceLayers[i]);
    for (SidePass& pass : sidePasses_) pass.samples = pass.nextRow = 0;
    patches_.restart(frame_.size, scene.render.noise);
    guide_.restart(scene.render.guiding && scene.render.sampling == Sampling::Mis && !scene.render.compare &&
                   frame_.maxBounces > 0);
    nextPatch_ = 0;
    passesSeen_ = 0;
    progress_ = {};
}

// A driver may compile only at first use, so each new kernel gets a dispatch that does no work.
void Renderer::prepareKernels() {
    for (const bool guided : {false, guide_.isActive()}) {
        if (kernels_.has(tracePass, guided)) continue;
        bindBounceLayers();
        dispatch(kernels_.get(tracePass, guided), patches_.count(), {1, 1});
    }
    if (request_.tracksNoise && !remember_) remember(infinity);
    for (const SidePass& pass : sidePasses_) {
        if (pass.mostSamples == 0) continue;
        layers_.need(pass.first);
        layers_.need(pass.last);
        if (!kernels_.has(pass.shader, false)) traceRows(pass, layers_.size().y, 1);
    }
}

// The unused ones too: llvmpipe compiles a kernel anew for each pattern of bound images.
void Renderer::bindBounceLayers() const {
    for (size_t i = 0; i < bounceLayers.size(); ++i)
        layers_[i < frame_.bounceLayers ? bounceLayers[i] : Layer::Light].bindImage(IMAGE_FIRST + i, GL_READ_WRITE);
}

void Renderer::restore(const LayerPixels& saved, const Progress& progress) {
    for (const auto& [layer, pixels] : saved) layers_.need(layer).write(pixels);
    for (SidePass* pass : {&sidePasses_[Surfaces], &sidePasses_[Matte]}) {
        if (saved.contains(pass->first))
            pass->samples = static_cast<int>(std::ranges::min(saved.at(pass->first).pixels, {}, &vec4::a).a);
    }
    patches_.retireBehind(saved.at(Layer::Light), progress.samples);
    progress_ = progress;
}

gpu::Counters Renderer::dispatch(const gl::Program& kernel, uint first, uvec2 groups) {
    deviceScene_.bind();
    accumulation().bindImage(IMAGE_ACCUMULATION, GL_READ_WRITE);
    patches_.bind();
    guide_.prepare(frame_);
    frame_.firstPatch = first;
    frameUniforms_.store(frame_);
    frameUniforms_.bind(GL_UNIFORM_BUFFER, BLOCK_FRAME);
    counters_.store(gpu::Counters{});
    counters_.bind(GL_SHADER_STORAGE_BUFFER, STORAGE_COUNTERS);
    kernel.dispatch(groups.x, groups.y);
    const auto counters = counters_.load<gpu::Counters>();
    gl::checkErrors("rendering");
    guide_.note(counters);
    progress_.rays += counters.rays;
    progress_.discarded += counters.discarded;
    return counters;
}

double Renderer::affordablePatches(double seconds) const {
    // Fewer would leave processors idle, which is better only than a dispatch that takes too long.
    const double fewest = std::clamp(4 * longestDispatch / secondsPerPatch_, 1.0, device_.isSoftware ? 4.0 : 256.0);
    return std::clamp<double>(std::min(seconds, longestDispatch) / secondsPerPatch_, fewest, mostGroups);
}

bool Renderer::sample(double seconds) {
    if (isFinished()) return false;
    const Stopwatch total;
    bool passEnded = false;
    if (advanceSidePasses(progress_.samples + 1, seconds)) {
        do {
            passEnded = tracePatches(seconds - total.seconds());
        } while (!passEnded && total.seconds() + affordablePatches(0) * secondsPerPatch_ < seconds);
    }
    if (passEnded) endPass();
    progress_.seconds += total.seconds();
    return passEnded;
}

bool Renderer::catchUp(double seconds) {
    return advanceSidePasses(std::max(progress_.samples, 1), seconds);
}

bool Renderer::advanceSidePasses(int samples, double seconds) {
    constexpr int rowsAtOnce = 8;  // a work group's, at most
    const Stopwatch total;
    const ivec2 size = layers_.size();
    bool isFirst = true;
    for (SidePass& pass : sidePasses_) {
        while (pass.samples < std::min(samples, pass.mostSamples)) {
            if (!std::exchange(isFirst, false) && total.seconds() >= seconds) return false;
            const double rows = affordablePatches(seconds - total.seconds()) * gpu::PATCH_PIXELS / size.x;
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
    frame_.sampleIndex = request_.firstSample + pass.samples;
    const uvec2 group(8, groupSize(device_) / 8);
    dispatch(kernels_.get(pass.shader, false), first, (uvec2(frame_.size.x, count) + group - 1U) / group);
}

// A render that starts later in the sequence first goes through the samples that the guide learns from, and throws
// their light away. So it guides exactly as a render from the start does. Returns whether the pass is complete.
bool Renderer::tracePatches(double seconds) {
    const int sample = request_.firstSample + progress_.samples;
    const bool rehearses = guide_.isLearning() && passesSeen_ < sample;
    frame_.rehearsing = rehearses ? 1 : 0;
    frame_.samplesTaken = progress_.samples;
    frame_.sampleIndex = rehearses ? passesSeen_ : sample;
    bindBounceLayers();

    const uint count = std::min(
        {patches_.count() - nextPatch_, guide_.patchesUntilChange(), static_cast<uint>(affordablePatches(seconds))});
    const Stopwatch stopwatch;
    if (dispatch(kernels_.get(tracePass, guide_.isActive()), nextPatch_, {count, 1}).unfinished > 0 && !rehearses)
        finishInSteps(nextPatch_, count);
    // Quick to believe that patches are dear, slower to believe that they are cheap: these may have been sky.
    secondsPerPatch_ = std::max(stopwatch.seconds() / count, secondsPerPatch_ / 2);
    guide_.advance(count);
    nextPatch_ += count;
    if (nextPatch_ < patches_.count() && (!rehearses || guide_.isLearning())) return false;
    nextPatch_ = 0;
    ++passesSeen_;
    return !rehearses;
}

void Renderer::finishInSteps(uint firstPatch, uint count) {
    constexpr uint patchesAtOnce = 16;
    const gl::Program& kernel = kernels_.get("schedule/resume.comp", guide_.isActive());
    gl::Buffer suspended;
    suspended.allocate(kernel.storageBlockSize("SuspendedBuffer") * gpu::PATCH_PIXELS * patchesAtOnce);
    suspended.bind(GL_SHADER_STORAGE_BUFFER, STORAGE_SUSPENDED);
    for (uint done = 0; done < count; done += patchesAtOnce) {
        const uint groups = std::min(patchesAtOnce, count - done) * gpu::PATCH_PIXELS / groupSize(device_);
        glProgramUniform1i(kernel.id(), 0, GL_TRUE);
        while (dispatch(kernel, firstPatch + done, {groups, 1}).unfinished > 0)
            glProgramUniform1i(kernel.id(), 0, GL_FALSE);
    }
    progress_.resumed += count;
}

void Renderer::endPass() {
    patches_.retireConverged(++progress_.samples);
    if (request_.tracksNoise && std::has_single_bit(static_cast<uint>(progress_.samples)))
        remember(static_cast<float>(progress_.samples));
}

void Renderer::remember(float samples) {
    if (!remember_) remember_.emplace(gl::include("passes/remember.comp"));
    accumulation().bindImage(0, GL_READ_ONLY);
    layers_.need(Layer::Newer).bindImage(1, GL_READ_WRITE);
    layers_[Layer::Older].bindImage(2, GL_WRITE_ONLY);
    glProgramUniform1f(remember_->id(), 0, samples);
    remember_->dispatchOver(layers_.size());
}

std::optional<Pick> Renderer::pick(vec2 position) {
    if (!scene_) return std::nullopt;
    const ivec2 pixel = glm::clamp(ivec2(position * vec2(layers_.size())), ivec2(0), layers_.size() - 1);
    traceRows(sidePasses_[Identity], pixel.y, 1);
    const vec4 found = layers_[Layer::Identity].readPixel(pixel);
    if (found.x == 0) return std::nullopt;
    return Pick{static_cast<size_t>(found.x) - 1, static_cast<uint>(found.z), found.y};
}

}  // namespace lucida
