#include "viewer/gallery.h"

#include <imgui.h>

#include "generate/random_scene.h"

namespace lucida {
namespace {

constexpr double shortestShowing = 5;  // seconds
constexpr float cleanError = 0.04F;    // which the denoiser takes care of
constexpr int mostSamples = 1024;

}  // namespace

void Gallery::start(uint seed) {
    seed_ = seed;
    scene_ = randomScene(seed);
    sinceStart_ = {};
}

void Gallery::draw(Widgets& widgets, const Viewport& viewport, FileFlow& files) {
    const std::vector<vec2>& errors = viewport.lastFrame().errors;
    const bool isClean = viewport.samples() >= mostSamples || (!errors.empty() && errors.back().y < cleanError);
    showHeading("Gallery");
    showText(fmt::format("Random scene {}", seed_));
    widgets.field({"stay_on_this_one", &pauses_, "Otherwise the next comes once this one is clean."});
    if (widgets.button("Previous")) start(seed_ - 1);
    ImGui::SameLine();
    if (widgets.button("Next") || (isClean && !pauses_ && sinceStart_.seconds() > shortestShowing)) start(seed_ + 1);
    ImGui::SameLine();
    if (widgets.button("Edit this one")) files.open(Document::nameOfRandom(seed_));
    ImGui::SameLine();
    if (widgets.button("Leave")) leave();
}

}  // namespace lucida
