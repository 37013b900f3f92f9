#include "viewer/still_dialog.h"

#include <imgui.h>
#include <numeric>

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
    if (shoot_) return;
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
    Still* still = bench_.viewport->still();
    if (still != nullptr && kind_ == Kind::Still) still->stop();
    if (still != nullptr && kind_ != Kind::Still) bench_.viewport->cancelStill();
    isOpen_ = shoot_.has_value();
}

void StillDialog::start() {
    if (kind_ == Kind::Film ? !isMovieFile(pathFromUtf8(file_)) : !imageFormatOf(pathFromUtf8(file_)))
        file_ += kind_ == Kind::Film ? ".mp4" : ".png";
    const Scene& scene = bench_.scene();
    const Path path = pathFromUtf8(file_);
    const StillOptions options{.outputs = {path},
                               .samples = scene.still.samples,
                               .hasLayers = hasLayers_ && imageFormatOf(path) == ImageFormat::Exr};
    try {
        Shoot shoot = kind_ == Kind::Still  ? stillShoot(scene, options)
                      : kind_ == Kind::Film ? filmShoot(scene, options, motion_, bench_.document.assets())
                                            : shootOfAll(scene, options, bench_.document.assets());
        const auto old = std::ranges::find_if(shoot.files, [](const Path& file) { return exists(file); });
        if (old != shoot.files.end() && std::exchange(mayReplace_, file_) != file_)
            throw Error("{} exists. Start again to replace it.", utf8(*old));
        shoot_ = std::move(shoot);
    } catch (const std::runtime_error& error) {
        problem_ = error.what();
        return;
    }
    problem_.clear();
    bench_.document.message.clear();
    if (!shoot_->shots.empty()) bench_.viewport->startStills(shoot_->shots);
    fraction_ = 0;
    stopwatch_ = {};
}

void StillDialog::drawMotion() {
    Widgets& widgets = bench_.widgets;
    widgets.field({"turntable", &motion_.turns, "The camera goes once around its target."});
    const auto isAnimated = [](const Object& object) { return object.model && !object.model->animations.empty(); };
    const bool canAnimate = std::ranges::any_of(bench_.scene().objects, isAnimated);
    if (canAnimate) widgets.field({"animation", &motion_.animates, "The models play their animations."});
    motion_.animates &= canAnimate;
    motion_.turns |= !motion_.animates;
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
    if (!bench_.viewport->isPreparing() && !bench_.document.isLoading() && std::exchange(wantsToStart_, false)) start();
    ImGui::SameLine();
    if (widgets.button("Cancel")) isOpen_ = wantsToStart_ = false;
}

void StillDialog::drawProgress(Still& still) {
    const Viewport& viewport = *bench_.viewport;
    const size_t count = shoot_->shots.size();
    if (!viewport.isPreparing())
        fraction_ = (static_cast<double>(viewport.stillsWritten()) + still.fraction()) / static_cast<double>(count);
    const double left = stopwatch_.seconds() * (1 - fraction_) / std::max(fraction_, 1e-6);
    ImGui::ProgressBar(static_cast<float>(fraction_));
    showNote(viewport.isPreparing() || fraction_ == 0 ? "Starting"
             : count > 1
                 ? fmt::format("Picture {} of {}  ·  {} left", viewport.stillsWritten() + 1, count, clockTime(left))
             : still.isDeveloping() ? "Finishing the picture"
                                    : fmt::format("{} spp  ·  {} left", still.progress().samples, clockTime(left)));
    ImGui::Spacing();
    if (bench_.widgets.button(kind_ == Kind::Still ? "Stop and save" : "Stop")) wrapUp();
    if (kind_ != Kind::Still) return;
    ImGui::SameLine();
    if (bench_.widgets.button("Cancel")) bench_.viewport->cancelStill();
}

void StillDialog::finish() {
    const bool isWhole = shoot_->shots.empty() || bench_.viewport->stillsWritten() == shoot_->shots.size();
    if (isWhole && shoot_->movie && !isEncoding()) {
        std::vector<int> frames(shoot_->frames);
        std::iota(frames.begin(), frames.end(), 1);
        encoding_ = std::async(std::launch::async, [frames, movie = *shoot_->movie] {
            movie.encode(frames);
            movie.removeFrames();
        });
    }
    if (isEncoding() && encoding_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
        return showNote("Joining the frames");
    const Shoot shoot = *std::exchange(shoot_, std::nullopt);
    problem_ = bench_.document.message;
    if (!isWhole && shoot.movie)
        problem_ += (problem_.empty() ? "" : "\n") +
                    fmt::format("Start goes on from the frames in {}.", utf8(shoot.movie->folder()));
    if (!isWhole) return;
    try {
        if (isEncoding()) encoding_.get();
    } catch (const std::runtime_error& error) {
        problem_ = error.what();
        return;
    }
    isOpen_ = false;
    bench_.document.message =
        fmt::format("Saved {}{}", utf8(shoot.files[0]),
                    shoot.files.size() > 1 ? fmt::format(" and {} more", shoot.files.size() - 1) : "");
}

void StillDialog::draw() {
    if (!isOpen_) return;
    showHeading(spelt("Render still", "Render all looks and views", "Render film")[static_cast<size_t>(kind_)]);
    Still* still = bench_.viewport->still();
    if (!shoot_) return drawSettings();
    still != nullptr ? drawProgress(*still) : finish();
}

}  // namespace lucida
