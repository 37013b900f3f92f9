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

void StillDialog::open(Kind kind) {
    if (isRunning()) return;
    isOpen_ = true;
    wantsToStart_ = false;
    mayReplace_.clear();
    problem_.clear();
    const Document& document = bench_.document;
    const std::string source = document.sceneFile().empty() ? document.name() : document.sceneFile();
    if (std::exchange(namedAfter_, source) != source || (kind == Kind::Film) != (kind_ == Kind::Film))
        file_ = utf8(pathFromUtf8(source).replace_extension(kind == Kind::Film ? ".mp4" : ".png"));
    kind_ = kind;
}

// A part of a frame would spoil a film, or a set of shots.
void StillDialog::wrapUp() {
    kind_ == Kind::Still ? bench_.viewport->stopShots() : bench_.viewport->cancelShots();
    isOpen_ = isRunning();
}

void StillDialog::start() {
    if (kind_ == Kind::Film ? !isMovieFile(pathFromUtf8(file_)) : !imageFormatOf(pathFromUtf8(file_)))
        file_ += kind_ == Kind::Film ? ".mp4" : ".png";
    bench_.document.settleEdits();
    const SceneDraft scene(bench_.scene(), bench_.document.assets());
    const Path path = pathFromUtf8(file_);
    ShotRequest request{.still = {.outputs = {path},
                                  .samples = bench_.scene().still.samples,
                                  .hasLayers = hasLayers_ && imageFormatOf(path) == ImageFormat::Exr},
                        .namesEveryShot = true};
    if (kind_ == Kind::Film) request.sequence = motion_;
    if (kind_ == Kind::AllShots)
        std::tie(request.looks, request.views) = std::pair(scene.lookNames(), scene.viewNames());
    problem_.clear();
    bench_.document.message.clear();
    try {
        std::vector<Shot> shots = listShots(scene, request);
        const auto old = std::ranges::find_if(shots, [](const Shot& shot) { return exists(shot.options.outputs[0]); });
        if (old != shots.end() && std::exchange(mayReplace_, file_) != file_)
            throw Error("{} exists. Start again to replace it.", utf8(old->options.outputs[0]));
        for (const Shot& shot : shots) files_.push_back(shot.options.outputs[0]);
        bench_.viewport->startShots(std::move(shots));
    } catch (const std::runtime_error& error) {
        problem_ = error.what();
    }
    stopwatch_ = {};
}

void StillDialog::drawMotion() {
    Widgets& widgets = bench_.widgets;
    widgets.field({"turntable", &motion_.turns, "The camera goes once around its target."});
    const bool wasSpinning = motion_.spins;
    widgets.field({"spin", &motion_.spins, "The product turns, and the camera, the lights and the floor stay."});
    const auto isAnimated = [](const Object& object) { return object.model && !object.model->animations.empty(); };
    const bool canAnimate = std::ranges::any_of(bench_.scene().objects, isAnimated);
    if (canAnimate) widgets.field({"animation", &motion_.animates, "The models play their animations."});
    motion_.animates &= canAnimate;
    motion_.spins &= !motion_.turns || !wasSpinning;
    motion_.turns = !motion_.spins && (motion_.turns || !motion_.animates);
    if (motion_.turns || motion_.spins) {
        widgets.field(Field{"arc", &motion_.arc, "How far it turns.", {-36000, 36000}, {10, 360}}.in("°"));
        widgets.field({"ease", &motion_.eases, "Starts and ends the turn gently."});
    }
    int frames = motion_.frames.value_or(72);
    if (!motion_.animates) widgets.field({"frames", &frames, "Of the whole turn.", {1, 1e6}});
    motion_.frames = motion_.animates ? std::nullopt : std::optional(frames);
    vec2 timing(motion_.framesPerSecond, motion_.shutter);
    widgets.field(Field{"fps", &timing.x, "Of the film.", {1e-3, 1e6}}.shownAs("Frames a second"));
    widgets.field({"motion_blur", &timing.y, "The share of each frame's time that is exposed.", {0, 1}});
    motion_.framesPerSecond = timing.x;
    motion_.shutter = timing.y;
}

void StillDialog::drawSettings() {
    constexpr auto fileHelp =
        spelt("A .png, .jpg, .exr, .hdr or .pfm. A PNG or an EXR carries the scene.",
              "Each picture's name gets those of its view and look: at its end, or in place of {view} and {look}.",
              "A .mp4, .webm or .gif.");
    Widgets& widgets = bench_.widgets;
    Scene& scene = bench_.scene();
    chooseSize(widgets, scene.film);
    widgets.fields(only(fieldsOf(scene.film), {"width", "height", "background"}));
    widgets.fields(fieldsOf(scene.still));
    if (kind_ == Kind::Film) drawMotion();
    widgets.field({"file", &file_, fileHelp[static_cast<size_t>(kind_)]});
    if (imageFormatOf(pathFromUtf8(file_)) == ImageFormat::Exr)
        widgets.field({"layers", &hasLayers_, "Albedo, normal, depth, object id and light by bounce."});
    if (scene.render.onlyBounce || scene.render.compare || scene.render.sampling != Sampling::Mis)
        showText("The bounce and the sampling under Inspect apply to the still too.");
    if (!problem_.empty()) showText(problem_);
    ImGui::Spacing();
    wantsToStart_ |= widgets.button("Start");
    if (!bench_.document.isLoading() && std::exchange(wantsToStart_, false)) start();
    ImGui::SameLine();
    if (widgets.button("Cancel")) isOpen_ = wantsToStart_ = false;
}

void StillDialog::drawProgress() {
    const auto& [shotsDone, current, movieFolder, hasEnded] = bench_.viewport->shoot();
    const double fraction = (static_cast<double>(shotsDone) + current.fraction) / static_cast<double>(files_.size());
    const std::string left = clockTime(stopwatch_.seconds() * (1 - fraction) / std::max(fraction, 1e-6));
    const size_t pictures = std::max<size_t>(files_.size(), current.pictures);
    ImGui::ProgressBar(static_cast<float>(fraction));
    showNote(fraction == 0          ? "Starting"
             : pictures > 1         ? fmt::format("Picture {} of {}  ·  {} left",
                                                  std::min(shotsDone + current.made + 1, pictures), pictures, left)
             : current.isDeveloping ? "Finishing the picture"
                                    : fmt::format("{} spp  ·  {} left", current.total.samples, left));
    ImGui::Spacing();
    if (bench_.widgets.button(kind_ == Kind::Still ? "Stop and save" : "Stop")) wrapUp();
    if (kind_ != Kind::Still) return;
    ImGui::SameLine();
    if (bench_.widgets.button("Cancel")) bench_.viewport->cancelShots();
}

void StillDialog::finish() {
    const std::vector<Path> files = std::exchange(files_, {});
    const ShootReport& shoot = bench_.viewport->shoot();
    std::string& message = bench_.document.message;
    isOpen_ = shoot.shotsDone < files.size();
    if (!isOpen_) {
        message = fmt::format("Saved {}{}", utf8(files[0]),
                              files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "");
        return;
    }
    problem_ = message;
    if (!shoot.movieFolder.empty())
        problem_ += fmt::format("{}Start goes on from the frames in {}.", problem_.empty() ? "" : "\n",
                                utf8(shoot.movieFolder));
}

void StillDialog::draw() {
    if (!isOpen_) return;
    showHeading(spelt("Render still", "Render all looks and views", "Render film")[static_cast<size_t>(kind_)]);
    if (!isRunning()) return drawSettings();
    bench_.viewport->isShooting() ? drawProgress() : finish();
}

}  // namespace lucida
