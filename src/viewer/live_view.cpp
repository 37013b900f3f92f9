#include "viewer/live_view.h"

#include <bit>

#include "viewer/convergence.h"

namespace lucida {
namespace {

constexpr double draftSeconds = 0.02;    // what a whole pass may take while the scene changes
constexpr double frameSeconds = 0.05;    // of work, after which there is a new frame
constexpr double filledSeconds = 0.014;  // of work that fits in a frame at 60 Hz
constexpr double settlingSeconds = 0.15;
constexpr double coarsestDraft = 12;

}  // namespace

void LiveView::guarded(const std::function<void()>& work) {
    const auto giveUp = [&](const char* reason) {
        warnings_.emplace_back(reason);
        hasFailed_ = !shots_;
        endShots();
        pipeline_.discardRenderer();
    };
    try {
        work();
    } catch (const gl::DeviceReset&) {
        throw;
    } catch (const Cancelled&) {
        endShots();
        throw;
    } catch (const std::bad_alloc&) {
        giveUp("There is not enough memory to render this.");
    } catch (const std::runtime_error& error) {
        giveUp(error.what());
    }
}

FrameReport LiveView::frame(const FrameRequest& request, const gl::Texture* target) {
    if (request.shots != shots_) {
        endShots();
        shots_ = request.shots;
        shoot_ = {};
        hasFailed_ = false;
    }
    FrameReport report;
    guarded([&] {
        if (shots_) return advanceShots(request);
        follow(request);
        if (hasFailed_) return;
        if (!pipeline_.darkroom.isBusy()) sample();
        develop();
    });
    guarded([&] {
        if (target == nullptr || !hasPicture() || (shots_ && (!runner_ || runner_->still() == nullptr))) return;
        const gl::DrawTarget drawing(*target);
        draw(request);
        report.hasPicture = true;
        if (!request.pointer || shots_) return;
        const gl::Texture& picture = pipeline_.darkroom.picture(renderer().layers());
        report.pointed =
            picture.readPixel(glm::clamp(ivec2(*request.pointer * vec2(picture.size())), ivec2(0), picture.size() - 1));
    });
    report.progress = renderer().progress();
    report.samples = samples();
    report.hasFailed = hasFailed_;
    report.isFinished = !shots_ && (isFinished_ || hasFailed_);
    report.errors = errors_;
    report.shoot = shoot_;
    report.warnings = std::exchange(warnings_, {});
    return report;
}

void LiveView::reset() {
    endShots();
    shown_ = {};
    hasFailed_ = false;
}

// Gives the renderer the request's scene, at the size that suits the moment. A scene that has failed is not tried
// again.
void LiveView::follow(const FrameRequest& request) {
    const bool hasChanged = tracedPart(request.scene) != tracedPart(shown_);
    shown_ = request.scene;
    settings_ = request.settings;
    isFinished_ = false;
    hasFailed_ &= !hasChanged;
    if (hasFailed_) return;

    ivec2 size = shown_.film.size();
    if (hasChanged) {
        sinceChange_ = {};
        const double passSeconds = secondsPerPixel_ * size.x * size.y;
        const auto divisor =
            static_cast<int>(std::clamp(std::ceil(std::sqrt(passSeconds / draftSeconds)), 1.0, coarsestDraft));
        isDraft_ = divisor > 1;
        size = (size + divisor - 1) / divisor;
    } else if (isDraft_ && sinceChange_.seconds() < settlingSeconds) {
        size = renderer().layers().size();
    } else {
        isDraft_ = false;
    }
    Scene scene = shown_;
    scene.film.width = size.x;
    scene.film.height = size.y;
    Request wanted{.tracksNoise = true, .identifies = settings_.inspection.needsIdentity(), .picks = true};
    if (settings_.inspection.needsSurfaces() || (settings_.denoises && !isDraft_)) wanted = withDenoising(wanted);
    const bool hasRestarted = renderer().update(scene, warnings_, wanted);
    if (hasRestarted) errors_.clear();
    if (!hasRestarted && settings_.denoises) return;
    pipeline_.darkroom.cancel();
    denoisedAt_ = {};
}

void LiveView::sample() {
    renderer().prepare();
    const Stopwatch stopwatch;
    const RenderProgress& progress = renderer().progress();
    for (bool goesOn = true; goesOn && renderer().sample(frameSeconds - stopwatch.seconds());) {
        // Reading the picture back is too slow for the first moments after a change.
        if (progress.samples > 1 && std::has_single_bit<uint>(progress.samples) &&
            sinceChange_.seconds() > 2 * settlingSeconds)
            errors_.emplace_back(progress.samples, estimateError(renderer().layers()));
        goesOn = settings_.fillsFrame && renderer().isPrepared() &&
                 stopwatch.seconds() + progress.seconds / progress.samples < filledSeconds;
    }
    const double passes = progress.samples + renderer().passFraction();
    const ivec2 size = renderer().layers().size();
    if (passes > 0 && !renderer().isFinished()) secondsPerPixel_ = progress.seconds / (passes * size.x * size.y);
}

// Once there is a denoised picture it stays on screen, and is renewed so that denoising takes about a quarter of the
// time.
void LiveView::develop() {
    Darkroom& darkroom = pipeline_.darkroom;
    const RenderProgress& progress = renderer().progress();
    const bool isDue = progress.samples >= 2 * denoisedAt_.samples || renderer().isFinished() ||
                       progress.seconds - denoisedAt_.seconds > 3 * denoisingSeconds_;
    const bool wantsDenoising = settings_.denoises && !isDraft_ && progress.samples > denoisedAt_.samples && isDue;
    const bool hasCaughtUp = (!wantsDenoising && !renderer().isFinished()) || renderer().catchUp(frameSeconds / 2);
    if (!darkroom.isBusy() && wantsDenoising && hasCaughtUp) {
        darkroom.begin(renderer().layers(), shown_, Denoiser::Builtin);
        denoisedAt_ = progress;
        denoisingSeconds_ = 0;
    }
    if (denoisedAt_.samples == 0) darkroom.begin(renderer().layers(), shown_, Denoiser::None);
    const Stopwatch stopwatch;
    darkroom.advance(denoisedAt_.samples == 0 ? infinity : frameSeconds);
    denoisingSeconds_ += stopwatch.seconds();
    isFinished_ = !isDraft_ && renderer().isFinished() && hasCaughtUp && !darkroom.isBusy();
}

void LiveView::advanceShots(const FrameRequest& request) {
    if (shoot_.hasEnded) return;
    if (!runner_) runner_.emplace(pipeline_, (*shots_)[shoot_.shotsDone], warnings_);
    shoot_.movieFolder = runner_->movieFolder();
    if (request.stopsShots) runner_->stop(true);
    const bool hasEnded = runner_->advance(2 * frameSeconds);
    shoot_.current = runner_->progress();
    if (!hasEnded) return;
    runner_.reset();
    shoot_.current = {};
    if (++shoot_.shotsDone == shots_->size() || request.stopsShots) endShots();
}

void LiveView::endShots() {
    if (!shots_ || std::exchange(shoot_.hasEnded, true)) return;
    runner_.reset();
    pipeline_.darkroom.cancel();
    renderer().forget();
    isDraft_ = false;
}

void LiveView::draw(const FrameRequest& request) {
    const Layers& layers = renderer().layers();
    if (!runner_)
        return pipeline_.presenter.draw(pipeline_.darkroom.picture(layers), shown_.film, layers, settings_.inspection);
    // A tile takes its place in the film, which is fitted into the window.
    const Still& still = *runner_->still();
    const Film& film = still.scene().film;
    const ivec2 size = request.scene.film.size();
    const vec2 room = vec2(size) / vec2(film.size());
    const float scale = std::min(room.x, room.y);
    const Region tile = still.region();
    const ivec2 corner = glm::round(vec2(size) / 2.0F + scale * (vec2(tile.origin) - vec2(film.size()) / 2.0F));
    const ivec2 fitted = glm::round(scale * vec2(tile.size));
    glClear(GL_COLOR_BUFFER_BIT);
    glViewport(corner.x, size.y - corner.y - fitted.y, fitted.x, fitted.y);
    pipeline_.presenter.draw(layers[Layer::Light], film, layers, {.composes = layers.has(Layer::Matte)});
}

std::optional<Pick> LiveView::pick(const FrameRequest& request, vec2 position) {
    std::optional<Pick> found;
    guarded([&] {
        if (shots_) return;
        follow(request);
        if (!hasFailed_) found = renderer().pick(position);
    });
    return found;
}

void LiveView::photograph(const FrameRequest& request, const Path& path) {
    while (!shots_ && !hasFailed_ && (samples() == 0 || pipeline_.darkroom.isBusy()))
        warnings_ = frame(request, nullptr).warnings;  // which are kept for the next report
    if (shots_ || !hasPicture()) throw Error("there is no picture to save");
    Scene scene = shown_;
    scene.still.denoiser = denoisedAt_.samples > 0 ? Denoiser::Builtin : Denoiser::None;
    savePicture(path, pipeline_.darkroom.picture(renderer().layers()), scene,
                denoisedAt_.samples > 0 ? denoisedAt_.samples : samples());
}

}  // namespace lucida
