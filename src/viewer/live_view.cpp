#include "viewer/live_view.h"

#include <bit>

#include "gl/fence.h"
#include "viewer/background_compiler.h"
#include "viewer/convergence.h"

namespace lucida {
namespace {

constexpr double frameSeconds = 0.05;    // of work, after which there is a new frame
constexpr double filledSeconds = 0.014;  // of work that fits in a frame at 60 Hz
constexpr double settlingSeconds = 0.15;

}  // namespace

LiveView::LiveView(Pipeline& pipeline) : pipeline_(pipeline), budget_(gl::currentDevice().isSoftware ? 4e-6 : 4e-8) {}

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

FrameReport LiveView::frame(const FrameRequest& request, Canvas* canvas) {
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
        hasAnnouncedCompiling_ = !hasAnnouncedCompiling_ && !renderer().isPrepared();
        if (hasAnnouncedCompiling_) {
            report.treesForStandIn = std::make_shared<MeshLibrary>(renderer().deviceScene().trees());
            return;
        }
        renderer().prepare();
        if (isMoving_) return renderMoving();
        develop(!pipeline_.darkroom.isBusy() && sample());
    });
    guarded([&] {
        if (canvas == nullptr || !hasPicture()) return;
        draw(request, *canvas);
        report.hasPicture = true;
        if (!request.pointer || shots_) return;
        const gl::Texture& picture = pipeline_.darkroom.picture(renderer().layers());
        report.pointed =
            picture.readPixel(glm::clamp(ivec2(*request.pointer * vec2(picture.size())), ivec2(0), picture.size() - 1));
    });
    if (samples() > 0 && BackgroundCompiler::servesDevice(renderer().device()))
        report.kernelsToCompile = renderer().kernelsToCompile(needsOfPresets());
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
    hasAnnouncedCompiling_ = false;
}

bool LiveView::hasPicture() {
    if (hasFailed_ || !renderer().layers().has(Layer::Light)) return false;
    return shots_ ? runner_ && runner_->still() != nullptr : isDeveloped_;
}

// Chooses the detail that suits the moment. A scene that has failed is not tried again.
void LiveView::follow(const FrameRequest& request) {
    const bool hasChanged = tracedPart(request.scene) != tracedPart(shown_);
    // These decide which layers there are, so the darkroom must not go on reading the old ones.
    const auto layersOf = [](const ViewSettings& settings) {
        const Inspection& inspection = settings.inspection;
        return std::tuple(settings.showsRawSamples, settings.denoises, inspection.view, inspection.needsIdentity());
    };
    if (layersOf(request.settings) != layersOf(settings_)) {
        pipeline_.darkroom.cancel();
        filteredAt_ = {};
    }
    const bool isRemixed = !hasChanged && request.scene.film.mix != shown_.film.mix;
    shown_ = request.scene;
    settings_ = request.settings;
    isFinished_ = false;
    hasFailed_ &= !hasChanged;
    if (hasFailed_) return;

    if (hasChanged) sinceChange_ = {};
    isMoving_ = hasChanged || (isMoving_ && (!isDeveloped_ || sinceChange_.seconds() < settlingSeconds));
    if (isMoving_) {
        detail_ = budget_.choose(shown_.film.size(), usesHistory());
        ++movingFrames_;
    } else if (isDeveloped_) {
        // A device that needs a small draft takes seconds for the full size, so it shows a size in between first.
        detail_ = {.divisor = std::max(detail_.divisor / 2, 1), .refines = detail_.refines};
        ++movingFrames_;
    }
    updateRenderer();
    if (!isRemixed) return;
    pipeline_.darkroom.cancel();
    pipeline_.history.clear();
    pipeline_.history.beginFrame(drafted(), detail_.share);
    filteredAt_ = {};
}

Scene LiveView::drafted() const {
    Scene scene = shown_;
    const ivec2 size = detail_.sizeFor(shown_.film.size());
    scene.film.width = size.x;
    scene.film.height = size.y;
    return scene;
}

void LiveView::updateRenderer() {
    const Scene scene = drafted();
    Request wanted{
        .tracksNoise = true, .splitsBounces = true, .identifies = settings_.inspection.needsIdentity(), .picks = true};
    if (isDraft()) wanted.moving = MovingFrame{movingFrames_, detail_.share};
    if (usesHistory()) wanted = withHistory(wanted, detail_.refines);
    if (settings_.inspection.needsSurfaces() || (settings_.denoises && !isDraft())) wanted = withDenoising(wanted);
    if (!renderer().update(scene, warnings_, wanted)) return;

    pipeline_.darkroom.cancel();
    if (!usesHistory()) pipeline_.history.clear();
    pipeline_.history.beginFrame(scene, detail_.share);
    errors_.clear();
    filteredAt_ = {};
    isDeveloped_ = false;
}

// The frame is finished however long it takes, since a part of it could not be shown.
void LiveView::renderMoving() {
    const Stopwatch whole;
    while (!renderer().catchUp(frameSeconds)) continue;
    const Stopwatch paths;
    while (!renderer().sample(frameSeconds)) continue;
    renderer().settle();
    const double pathSeconds = paths.seconds();
    beginDeveloping(usesHistory());
    isDeveloped_ = pipeline_.darkroom.advance(infinity);
    gl::Fence().wait();
    budget_.note(renderer().layers().size(), detail_.share, pathSeconds, whole.seconds() - pathSeconds);
}

// Returns whether it has stopped at the end of a pass.
bool LiveView::sample() {
    const Stopwatch stopwatch;
    const RenderProgress& progress = renderer().progress();
    while (renderer().sample(frameSeconds - stopwatch.seconds())) {
        // Reading the picture back is too slow for the first moments after a change.
        if (progress.samples > 1 && std::has_single_bit<uint>(progress.samples) &&
            sinceChange_.seconds() > 2 * settlingSeconds)
            errors_.emplace_back(progress.samples, estimateError(renderer().layers()));
        const bool hasTime = stopwatch.seconds() + progress.seconds / progress.samples < filledSeconds;
        if (!settings_.fillsFrame || !renderer().isPrepared() || !hasTime) return true;
    }
    return false;
}

bool LiveView::showsHistory() {
    return usesHistory() && renderer().progress().samples < History::fadedAt && !renderer().isFinished();
}

void LiveView::beginDeveloping(bool isFiltered) {
    if (isFiltered && showsHistory()) {
        pipeline_.history.develop(renderer(), pipeline_.darkroom, settings_.denoises);
    } else {
        pipeline_.darkroom.begin(renderer().layers(), shown_, isFiltered ? Denoiser::Builtin : Denoiser::None);
    }
    filteredAt_ = isFiltered ? renderer().progress() : RenderProgress();
    filteringSeconds_ = 0;
}

// A filtered picture stays on screen, and is renewed so that filtering takes about a quarter of the time.
void LiveView::develop(bool hasEndedPass) {
    Darkroom& darkroom = pipeline_.darkroom;
    const RenderProgress& progress = renderer().progress();
    if (progress.samples == 0) return;
    const bool isFiltered = showsHistory() || (settings_.denoises && !isDraft());
    const bool isDue = progress.samples >= 2 * filteredAt_.samples || renderer().isFinished() ||
                       progress.seconds - filteredAt_.seconds > 3 * filteringSeconds_;
    const bool wantsFiltering =
        isFiltered && progress.samples > filteredAt_.samples && isDue && (hasEndedPass || !showsHistory());
    const bool hasCaughtUp = (!wantsFiltering && !renderer().isFinished()) || renderer().catchUp(frameSeconds / 2);
    const bool begins = !darkroom.isBusy() && (!isFiltered || (wantsFiltering && hasCaughtUp));
    if (begins) beginDeveloping(isFiltered);
    if (begins || darkroom.isBusy()) {
        const Stopwatch stopwatch;
        isDeveloped_ |= darkroom.advance(isFiltered ? frameSeconds : infinity);
        filteringSeconds_ += stopwatch.seconds();
    }
    isFinished_ = !isDraft() && renderer().isFinished() && hasCaughtUp && !darkroom.isBusy();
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
    shown_ = {};
}

// A plain draft is tone mapped at its own size, and the window enlarges it. That is cheaper, and it keeps a highlight
// round, which would become a block if its radiance were enlarged. Outlines need the window's size to stay thin.
void LiveView::draw(const FrameRequest& request, Canvas& canvas) {
    const Layers& layers = renderer().layers();
    const ivec2 size = request.scene.film.size();
    if (!runner_) {
        const gl::Texture& picture = pipeline_.darkroom.picture(layers);
        const gl::DrawTarget drawing(canvas.begin(settings_.inspection.isPlain(shown_.film) ? picture.size() : size));
        return pipeline_.presenter.draw(picture, shown_.film, layers, settings_.inspection);
    }
    const gl::DrawTarget drawing(canvas.begin(size));
    // A tile takes its place in the film, which is fitted into the window.
    const Still& still = *runner_->still();
    const Film& film = still.scene().film;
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
        if (!hasFailed_) found = renderer().pick(position, shown_.film.size());
    });
    return found;
}

void LiveView::photograph(const FrameRequest& request, const Path& path) {
    while (!shots_ && !hasFailed_ && (samples() == 0 || !isDeveloped_ || pipeline_.darkroom.isBusy()))
        warnings_ = frame(request, nullptr).warnings;  // which are kept for the next report
    if (shots_ || !hasPicture()) throw Error("there is no picture to save");
    Scene scene = shown_;
    scene.still.denoiser = filteredAt_.samples > 0 ? Denoiser::Builtin : Denoiser::None;
    savePicture(path, pipeline_.darkroom.picture(renderer().layers()), scene,
                filteredAt_.samples > 0 ? filteredAt_.samples : samples());
}

}  // namespace lucida
