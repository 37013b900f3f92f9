#include "viewer/viewport.h"

namespace lucida {
namespace {

constexpr double draftSeconds = 0.025;  // for a whole pass
constexpr double frameSeconds = 0.05;   // of sampling, after which the window is served again
constexpr double settlingSeconds = 0.15;
constexpr double coarsestDraft = 12;

}  // namespace

void Viewport::advance(Scene scene, ivec2 size, Warnings& warnings) {
    scene.film.width = size.x;
    scene.film.height = size.y;
    shown_.film.display = scene.film.display;
    const bool changed = scene != shown_;
    if (changed) {
        shown_ = scene;
        sinceChange_ = {};
        hasFailed_ = false;
    }
    try {
        if (!hasFailed_) render(std::move(scene), changed, warnings);
    } catch (const Error& error) {
        warnings.emplace_back(error.what());
        hasFailed_ = true;
        renderer_.emplace();
    }
}

void Viewport::render(Scene scene, bool changed, Warnings& warnings) {
    const ivec2 size(scene.film.width, scene.film.height);
    if (changed || sinceChange_.seconds() > settlingSeconds) {
        const double passSeconds = secondsPerPixel_ * size.x * size.y;
        const int divisor =
            changed ? static_cast<int>(std::clamp(std::ceil(std::sqrt(passSeconds / draftSeconds)), 1.0, coarsestDraft))
                    : 1;
        isDraft_ = divisor > 1;
        scene.film.width = (size.x + divisor - 1) / divisor;
        scene.film.height = (size.y + divisor - 1) / divisor;
        renderer_->update(scene, warnings);
    }
    if (renderer_->isFinished()) return;
    renderer_->sample(frameSeconds);

    const Renderer::Progress& progress = renderer_->progress();
    const ivec2 pixels = renderer_->accumulation().size();
    secondsPerPixel_ = progress.seconds / ((progress.samples + renderer_->passFraction()) * pixels.x * pixels.y);
}

void Viewport::draw() const {
    glViewport(0, 0, shown_.film.width, shown_.film.height);
    glClear(GL_COLOR_BUFFER_BIT);
    if (!hasFailed_) presenter_.draw(renderer_->accumulation(), shown_.film.display);
}

}  // namespace lucida
