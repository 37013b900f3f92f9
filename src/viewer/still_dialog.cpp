#include "viewer/still_dialog.h"

#include <imgui.h>

#include "core/text.h"

namespace lucida {
namespace {

void chooseSize(Widgets& widgets, Film& film) {
    static const std::vector<std::pair<std::string_view, ivec2>> sizes{
        {"720p", {1280, 720}}, {"1080p", {1920, 1080}}, {"4K", {3840, 2160}},
        {"8K", {7680, 4320}},  {"16K", {15360, 8640}},  {"square", {2048, 2048}}};
    size_t index =
        std::ranges::find_if(sizes, [&](const auto& size) { return size.second == film.size(); }) - sizes.begin();
    if (!widgets.choice("size", index, keysOf(sizes), "Or give any width and height.")) return;
    film.width = sizes[index].second.x;
    film.height = sizes[index].second.y;
}

}  // namespace

void StillDialog::open() {
    isOpen_ = true;
    wantsToStart_ = false;
    mayReplace_.clear();
    problem_.clear();
    const Document& document = bench_.document;
    const std::string source = document.sceneFile().empty() ? document.name() : document.sceneFile();
    if (std::exchange(namedAfter_, source) != source) file_ = utf8(pathFromUtf8(source).replace_extension(".png"));
}

void StillDialog::wrapUp() {
    Still* still = bench_.viewport->still();
    if (still != nullptr) still->stop();
    isOpen_ = isRunning_ = still != nullptr;
}

void StillDialog::start() {
    if (!imageFormatOf(pathFromUtf8(file_))) file_ += ".png";
    const Path path = pathFromUtf8(file_);
    std::error_code ignored;
    problem_ = file_ + " exists. Start again to replace it.";
    if (std::filesystem::exists(path, ignored) && std::exchange(mayReplace_, file_) != file_) return;
    problem_.clear();
    bench_.viewport->startStill(bench_.scene(), {.outputs = {path},
                                                 .samples = bench_.scene().still.samples,
                                                 .hasLayers = hasLayers_ && imageFormatOf(path) == ImageFormat::Exr});
    isRunning_ = true;
    fraction_ = 0;
    stopwatch_ = {};
}

void StillDialog::drawSettings() {
    Widgets& widgets = bench_.widgets;
    Scene& scene = bench_.scene();
    chooseSize(widgets, scene.film);
    widgets.fields(only(fieldsOf(scene.film), {"width", "height", "background"}));
    widgets.fields(fieldsOf(scene.still));
    widgets.field({"file", &file_, "A .png, .jpg, .exr, .hdr or .pfm. A PNG or an EXR carries the scene."});
    if (imageFormatOf(pathFromUtf8(file_)) == ImageFormat::Exr)
        widgets.field({"layers", &hasLayers_, "Albedo, normal, depth, object id and light by bounce."});
    if (scene.render.onlyBounce || scene.render.compare || scene.render.sampling != Sampling::Mis)
        showText("The bounce and the sampling under Inspect apply to the still too.");
    if (!problem_.empty()) showText(problem_);
    ImGui::Spacing();
    wantsToStart_ |= widgets.button("Start");
    if (!bench_.viewport->isPreparing() && std::exchange(wantsToStart_, false)) start();
    ImGui::SameLine();
    if (widgets.button("Cancel")) isOpen_ = wantsToStart_ = false;
}

void StillDialog::drawProgress(Still& still) {
    if (!bench_.viewport->isPreparing()) fraction_ = still.fraction();
    const double fraction = fraction_;
    const double left = stopwatch_.seconds() * (1 - fraction) / std::max(fraction, 1e-6);
    ImGui::ProgressBar(static_cast<float>(fraction));
    showNote(bench_.viewport->isPreparing() ? "Starting"
             : still.isDeveloping()         ? "Finishing the picture"
             : fraction > 0 ? fmt::format("{} spp  ·  {} left", still.progress().samples, clockTime(left))
                            : "Starting");
    ImGui::Spacing();
    if (bench_.widgets.button("Stop and save")) still.stop();
    ImGui::SameLine();
    if (bench_.widgets.button("Cancel")) {
        bench_.viewport->cancelStill();
        isRunning_ = false;
    }
}

void StillDialog::draw() {
    if (!isOpen_) return;
    Still* still = bench_.viewport->still();
    showHeading("Render still");
    if (still != nullptr) return drawProgress(*still);
    if (!std::exchange(isRunning_, false)) return drawSettings();
    isOpen_ = !bench_.viewport->hasWrittenStill();
    if (isOpen_) problem_ = bench_.document.message;
    if (!isOpen_) bench_.document.message = "Saved " + file_;
}

}  // namespace lucida
