#include <imgui.h>

#include "core/text.h"
#include "edit/lens.h"
#include "viewer/convergence.h"
#include "viewer/tabs.h"

namespace lucida {
namespace {

void drawLens(Widgets& widgets, Camera& camera) {
    const float distance = camera.distance();
    Fields fields = fieldsOf(camera);
    setSlider(fields, "aperture", {0, 0.05F * distance});
    setSlider(fields, "focus_distance", {distance / 10, distance * 10, true});
    widgets.fields(only(fields, {"aperture"}));
    const float shown = camera.aperture > 0 ? halfFocalLength(camera) / camera.aperture : infinity;
    float stop = shown;
    widgets.field({"f-stop",
                   &stop,
                   "The same aperture on a full-frame camera, if the scene is in metres.",
                   {1e-9, 1e9},
                   {std::min(halfFocalLength(camera) / (0.05F * distance), 1.0F), 32, true}});
    if (stop != shown) camera.aperture = halfFocalLength(camera) / stop;
    widgets.fields(only(fields, {"focus_distance", "blades", "blade_rotation"}));
}

void drawViews(Widgets& widgets, Scene& scene, std::string& newName) {
    for (const auto& [name, camera] : camerasOf(scene)) {
        if (widgets.listItem(name, camera == scene.camera)) scene.camera = camera;
    }
    const auto saved = std::ranges::find_if(scene.views, [&](const auto& view) { return view.second == scene.camera; });
    if (saved != scene.views.end()) {
        if (widgets.button("Forget this view")) scene.views.erase(saved);
        return;
    }
    if (widgets.button("Keep this view"))
        scene.views[newName.empty() ? freeName(scene.views, "view") : std::exchange(newName, {})] = scene.camera;
    ImGui::SameLine();
    widgets.textBox("Its name", newName);
}

}  // namespace

void drawCameraTab(Workbench& bench) {
    Scene& scene = bench.scene();
    Fields fields = fieldsOf(scene.camera);
    for (const char* key : {"position", "target"}) setSlider(fields, key, {0, 2 * scene.camera.distance()});
    showHeading("View");
    bench.widgets.fields(only(fields, {"position", "target", "up", "fov", "projection"}));
    showHeading("Lens");
    drawLens(bench.widgets, scene.camera);
    showHeading("Display");
    bench.widgets.fields(fieldsOf(scene.film.display));
    showHeading("Saved views");
    drawViews(bench.widgets, scene, bench.newName);
}

void drawSkyTab(Workbench& bench, FileFlow& files) {
    Sky& sky = bench.scene().sky;
    std::vector<std::string> skies = builtinSkies();
    if (sky.image && std::ranges::count(skies, sky.file) == 0) skies.push_back(sky.file);
    std::vector<std::string_view> names{"uniform"};
    for (const std::string_view file : skies) names.push_back(file.substr(file.find_last_of(":/") + 1));
    names.emplace_back("From a file...");
    size_t index = sky.image ? std::ranges::find(skies, sky.file) - skies.begin() + 1 : 0;
    showHeading("Light");
    if (bench.widgets.choice("image", index, names, "A built-in sky, a file, or one colour all round.")) {
        if (index == 0) {
            sky = {.color = sky.color, .emission = sky.emission};
        } else {
            index > skies.size() ? files.browse(FileFlow::Use::Sky) : files.open(skies[index - 1], FileFlow::Use::Sky);
        }
    }
    bench.widgets.fields(without(fieldsOf(sky), {"file", sky.image ? "color" : "rotation"}));
    showHeading("Behind the objects");
    drawBackgroundFields(bench);
}

void drawBackgroundFields(Workbench& bench) {
    Film& film = bench.scene().film;
    const bool hasColor = film.background == Background::Color || film.background == Background::Solid;
    bench.widgets.fields(only(fieldsOf(film), {"background", hasColor ? "background_color" : "",
                                               film.background == Background::Sky ? "" : "through_glass"}));
}

void drawRenderTab(Workbench& bench) {
    Widgets& widgets = bench.widgets;
    showHeading("Light transport");
    widgets.fields(without(fieldsOf(bench.scene().render), {"only_bounce", "sampling", "compare"}));
    showHeading("Film");
    widgets.fields(only(fieldsOf(bench.scene().film), {"width", "height", "filter"}));
    widgets.field({"show_its_frame", &bench.view.showsFilm, "Shows what a still of this shape would hold."});
    showHeading("This window");
    widgets.field({"raw_samples", &bench.view.showsRawSamples,
                   "Shows the samples as they come, with no help from the frames before."});
    widgets.field({"denoise", &bench.view.denoises, "Filters what is shown, less and less as it converges."});
    widgets.field(
        {"fill_the_frame", &bench.view.fillsFrame, "Takes as many samples as fit in a frame, in place of one."});
}

void drawInspectTab(Workbench& bench) {
    Widgets& widgets = bench.widgets;
    auto view = static_cast<size_t>(bench.view.inspection.view);
    showHeading("Take the picture apart");
    widgets.choice(
        "show", view, spelt("picture", "albedo", "normals", "depth", "noise", "traversal cost"),
        "Noise runs from 0.4% (black) to 100%, and cost from 0 to 127 steps of a camera ray, both logarithmically.");
    bench.view.inspection.view = static_cast<View>(view);
    widgets.fields(only(fieldsOf(bench.scene().render), {"only_bounce", "sampling", "compare"}));
    showHeading("Estimated error against samples");
    plotConvergence(bench.viewport->lastFrame().errors);
    showNote("The grey line halves with four times the samples, as plain Monte Carlo does.");
}

}  // namespace lucida
