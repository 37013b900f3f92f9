#include "render/renderer.h"

#include "core/stopwatch.h"
#include "pack/frame.h"

namespace lucida {
namespace {

constexpr double longestDispatch = 0.1;  // seconds; drivers reset a GPU after about 2
constexpr uint mostGroups = 65535;       // all that OpenGL promises

}  // namespace

Renderer::Renderer(gl::Device device, int firstSample)
    : device_(std::move(device)), firstSample_(firstSample), deviceScene_(device_), guide_(device_) {}

bool Renderer::update(const Scene& scene, Warnings& warnings) {
    if (scene_) scene_->film.display = scene.film.display;
    if (scene_ == scene) return false;
    // A camera move leaves the cost of a tile about as it was; anything else may not.
    if (scene_) scene_->camera = scene.camera;
    if (scene_ != scene) secondsPerTile_ = std::max(secondsPerTile_, longestDispatch / 256);
    frame_ = packFrame(scene);
    if (!scene_ || ivec2(frame_.size) != accumulation_.size()) resize(frame_.size);
    deviceScene_.update(scene, warnings);
    tiles_.restart(frame_.size, scene.render.noise);
    guide_.restart(scene.render.guiding && scene.render.sampling == Sampling::Mis && frame_.maxBounces > 0);
    specialise();
    restart();
    scene_ = scene;
    return true;
}

void Renderer::resize(ivec2 size) {
    if (std::max(size.x, size.y) > device_.textureSide) {
        throw Error("a picture of {} x {} pixels is too large for this device, which allows {} a side", size.x, size.y,
                    device_.textureSide);
    }
    const gl::Texture old = std::exchange(accumulation_, gl::Texture(GL_RGBA32F, size.x, size.y));
    if (scene_) {
        accumulation_.stretchFrom(old);
    } else {
        accumulation_.fill(vec4(0));
    }
}

// Only the counts are cleared: the old picture stays on screen until new samples replace it.
void Renderer::restart() {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
    accumulation_.fill(vec4(0));
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    nextTile_ = 0;
    progress_ = {};
}

void Renderer::specialise() {
    options_.include(deviceScene_.needs());
    options_.include({featuresOf(frame_) | (guide_.isActive() ? gpu::FEATURE_GUIDING : 0)});
    const std::string prologue = options_.prologue(device_);
    if (prologue == prologue_) return;
    prologue_ = prologue;
    resume_.reset();
    pick_.reset();
    // Most scenes give guiding up early, and then should not pay for its code.
    KernelOptions unguided = options_;
    unguided.features &= ~gpu::FEATURE_GUIDING;
    trace_.emplace(unguided.prologue(device_) + gl::include("passes/trace.comp"));
    bind();
    dispatch(*trace_, tiles_.count(), 1);  // a driver may compile only at first use
    if (unguided.features == options_.features) return;
    guidedTrace_.emplace(prologue_ + gl::include("passes/trace.comp"));
    dispatch(*guidedTrace_, tiles_.count(), 1);
}

void Renderer::bind() {
    deviceScene_.bind();
    accumulation_.bindImage(IMAGE_ACCUMULATION, GL_READ_WRITE);
    tiles_.bind();
}

gpu::Counters Renderer::dispatch(const gl::Program& kernel, uint firstTile, uint groups) {
    guide_.prepare(frame_);
    frame_.firstTile = firstTile;
    frame_.samplesTaken = progress_.samples;
    frame_.sampleIndex = firstSample_ + progress_.samples;
    frameUniforms_.store(frame_);
    frameUniforms_.bind(GL_UNIFORM_BUFFER, BLOCK_FRAME);
    counters_.store(gpu::Counters{});
    counters_.bind(GL_SHADER_STORAGE_BUFFER, STORAGE_COUNTERS);
    kernel.dispatch(groups);
    const auto counters = counters_.load<gpu::Counters>();
    gl::checkErrors("rendering");
    guide_.note(counters);
    progress_.rays += counters.rays;
    progress_.discarded += counters.discarded;
    return counters;
}

bool Renderer::sample(double seconds) {
    if (isFinished()) return false;
    const Stopwatch total;
    // Fewer would leave processors idle, which is better only than a dispatch that takes too long.
    const double fewestTiles = std::clamp(4 * longestDispatch / secondsPerTile_, 1.0, device_.isSoftware ? 4.0 : 256.0);
    bind();
    do {
        const double affordable = std::min(seconds - total.seconds(), longestDispatch) / secondsPerTile_;
        const uint count = std::min({tiles_.count() - nextTile_, guide_.tilesUntilChange(),
                                     static_cast<uint>(std::clamp<double>(affordable, fewestTiles, mostGroups))});
        const Stopwatch stopwatch;
        if (dispatch(guide_.isActive() ? *guidedTrace_ : *trace_, nextTile_, count).unfinished > 0)
            finishInSteps(nextTile_, count);
        // Quick to believe that tiles are dear, slower to believe that they are cheap: these may have been sky.
        secondsPerTile_ = std::max(stopwatch.seconds() / count, secondsPerTile_ / 2);
        nextTile_ += count;
        guide_.advance(count);
    } while (nextTile_ < tiles_.count() && total.seconds() + fewestTiles * secondsPerTile_ < seconds);
    const bool passEnded = nextTile_ == tiles_.count();
    if (passEnded) endPass();
    progress_.seconds += total.seconds();
    return passEnded;
}

void Renderer::endPass() {
    nextTile_ = 0;
    tiles_.retireConverged(++progress_.samples);
}

std::optional<Pick> Renderer::pick(vec2 position) {
    struct Result {
        uint instance;
        uint meshMaterial;
        float depth;
        uint unused;
    };
    if (!scene_) return std::nullopt;
    if (!pick_) pick_.emplace(prologue_ + gl::include("passes/pick.comp"));
    gl::Buffer buffer;
    buffer.allocate(sizeof(Result));
    buffer.bind(GL_SHADER_STORAGE_BUFFER, STORAGE_RESULTS);
    glProgramUniform2f(pick_->id(), 0, position.x, position.y);
    bind();
    dispatch(*pick_, 0, 1);
    const auto found = buffer.load<Result>();
    if (found.instance == gpu::NONE) return std::nullopt;
    return Pick{deviceScene_.objectOf(found.instance), found.meshMaterial, found.depth};
}

void Renderer::finishInSteps(uint firstTile, uint count) {
    constexpr uint tilesAtOnce = 16;
    if (!resume_) resume_.emplace(prologue_ + gl::include("passes/resume.comp"));
    gl::Buffer suspended;
    suspended.allocate(resume_->storageBlockSize("SuspendedBuffer") * gpu::TILE_PIXELS * tilesAtOnce);
    suspended.bind(GL_SHADER_STORAGE_BUFFER, STORAGE_SUSPENDED);
    for (uint done = 0; done < count; done += tilesAtOnce) {
        const uint groups = std::min(tilesAtOnce, count - done) * gpu::TILE_PIXELS / groupSize(device_);
        glProgramUniform1i(resume_->id(), 0, GL_TRUE);
        while (dispatch(*resume_, firstTile + done, groups).unfinished > 0)
            glProgramUniform1i(resume_->id(), 0, GL_FALSE);
    }
    progress_.resumed += count;
}

}  // namespace lucida
