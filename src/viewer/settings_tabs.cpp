#include <imgui.h>

#include "core/text.h"
#include "edit/lens.h"
#include "edit/orbit.h"
#include "scene/sun_position.h"
#include "viewer/convergence.h"
#include "viewer/tabs.h"
#include "viewer/tools.h"

namespace lucida {
namespace {

void drawLens(Widgets& widgets, Camera& camera) {
    const float distance = camera.distance();
    Fields fields = fieldsOf(camera);
    setSlider(fields, "aperture", {0, 0.05F * distance});
    setSlider(fields, "focus_distance", {distance / 10, distance * 10, true});
    float millimetres = camera.focalLength();
    widgets.field(focalLengthField(millimetres));
    if (millimetres != camera.focalLength()) camera = withFocalLength(camera, millimetres);
    if (!camera.fStop) widgets.fields(only(fields, {"aperture"}));
    const float shown = camera.lensRadius() > 0 ? halfFocalLength(camera) / camera.lensRadius() : infinity;
    float stop = shown;
    widgets.field({"f-stop",
                   &stop,
                   "The same aperture on a full-frame camera, if the scene is in metres.",
                   {1e-9, 1e9},
                   {std::min(halfFocalLength(camera) / (0.05F * distance), 1.0F), 32, true}});
    if (stop != shown) camera.fStop ? * camera.fStop = stop : camera.aperture = halfFocalLength(camera) / stop;
    widgets.fields(only(fields, {"focus_distance", "blades", "blade_rotation", "shift", "level"}));
    widgets.fields(only(fields, {camera.intrinsics ? "intrinsics" : "", camera.distortion ? "distortion" : ""}));
}

void drawStandpoints(Workbench& bench) {
    Scene& scene = bench.scene();
    for (const auto& [name, side] : {std::pair{"Front", vec3(0, 0, 1)},
                                     {"Back", vec3(0, 0, -1)},
                                     {"Left", vec3(-1, 0, 0)},
                                     {"Right", vec3(1, 0, 0)},
                                     {"Top", vec3(0, 1, 0)},
                                     {"Corner", vec3(0.7F, 0.45F, 1)}}) {
        if (side != vec3(0, 0, 1)) ImGui::SameLine();
        if (bench.widgets.button(name))
            scene.camera =
                framed(seenFrom(scene.camera, side), productBounds(scene), bench.sight.size.x / bench.sight.size.y);
    }
    if (bench.widgets.button("Stand at eye height...")) takeUpStanding(bench);
    bench.widgets.field({"walk", &bench.walks, "A drag looks around, and the keys and the wheel walk on the level."});
}

void drawSun(Widgets& widgets, Sun& sun) {
    std::optional<LocalTime> time = LocalTime::parse(sun.time);
    bool isTimed = time.has_value();
    widgets.field({"by_place_and_hour", &isTimed, "Puts the sun where it stands at a date and a time."});
    if (isTimed && !time) {
        time = {std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()), 15, 0};
        if (sun.latitude == 0 && sun.longitude == 0) sun.latitude = 45;
        sun.time = time->text();
    }
    if (!isTimed) {
        sun.time.clear();
        return widgets.fields(only(fieldsOf(sun), {"elevation", "azimuth", "turbidity"}));
    }
    const std::chrono::sys_days newYear = time->date.year() / 1 / 1;
    const vec3 before(time->hours, (std::chrono::sys_days(time->date) - newYear).count() + 1,
                      time->minutesAhead / 60.0);
    vec3 now = before;
    widgets.field({"hour", &now.x, "On the local clock.", {0, 23.99}});
    widgets.field({"day_of_the_year", &now.y, "172 is midsummer in the north.", {1, 365}});
    widgets.field(Field{"time_zone", &now.z, "Hours ahead of UTC.", {-12, 14}}.in(" h"));
    if (now != before)
        sun.time = LocalTime{newYear + std::chrono::days(std::lround(now.y) - 1), now.x,
                             15 * static_cast<int>(std::lround(4 * now.z))}
                       .text();
    widgets.fields(only(fieldsOf(sun), {"latitude", "longitude", "turbidity"}));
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
    drawStandpoints(bench);
    showHeading("Lens");
    bench.widgets.fields(only(fields, {"projection", "fov"}));
    drawLens(bench.widgets, scene.camera);
    showHeading("Exposure and finish");
    bench.widgets.fields(only(fieldsOf(scene.film.display), {"exposure", "tonemap", "auto_exposure"}));
    bench.widgets.fields(only(fieldsOf(scene.film.display), {"white_balance", "contrast", "bloom", "vignette"}));
    showHeading("Saved views");
    drawViews(bench.widgets, scene, bench.newName);
    showHeading("Exact view");
    bench.widgets.fields(only(fields, {"position", "target", "up"}));
}

void drawSkyTab(Workbench& bench, FileFlow& files) {
    Sky& sky = bench.scene().sky;
    std::vector<std::string> skies = builtinSkies();
    if (sky.image && std::ranges::count(skies, sky.file) == 0) skies.push_back(sky.file);
    std::vector<std::string_view> names{"uniform"};
    for (const std::string_view file : skies) names.push_back(file.substr(file.find_last_of(":/") + 1));
    names.insert(names.end(), {"sun and sky", "From a file..."});
    size_t index = sky.sun ? skies.size() + 1 : sky.image ? std::ranges::find(skies, sky.file) - skies.begin() + 1 : 0;
    showHeading("Light");
    if (bench.widgets.choice("image", index, names, "A built-in sky, a file, or one colour all round.")) {
        if (index == 0) {
            sky = {.color = sky.color, .emission = sky.emission};
        } else if (index == skies.size() + 1) {
            sky = {.sun = Sun()};
            bench.scene().film.display.autoExposure = true;  // daylight is thousands of times as bright as the images
        } else {
            index > skies.size() ? files.browse(FileFlow::Use::Sky) : files.open(skies[index - 1], FileFlow::Use::Sky);
        }
    }
    if (sky.sun) drawSun(bench.widgets, *sky.sun);
    bench.widgets.fields(without(fieldsOf(sky), {"file", sky.image || sky.sun ? "color" : "rotation"}));
    showHeading("Behind the objects");
    drawBackgroundFields(bench);
}

void drawBackgroundFields(Workbench& bench) {
    Film& film = bench.scene().film;
    const bool hasColor = film.background == Background::Color || film.background == Background::Solid;
    bench.widgets.fields(only(fieldsOf(film), {"background", hasColor ? "background_color" : "",
                                               film.background == Background::Sky ? "" : "through_glass",
                                               film.background == Background::Solid ? "gradient" : ""}));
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
