#include "edit/studio.h"
#include "io/scene/scene_writer.h"
#include "scene/light_groups.h"
#include "viewer/tabs.h"
#include "viewer/tools.h"

#include <imgui.h>

namespace lucida {
namespace {

void drawBackdrop(Workbench& bench) {
    Scene& scene = bench.scene();
    drawBackgroundFields(bench);
    const auto floor =
        std::ranges::find_if(scene.objects, [](const Object& each) { return kindOfFloor(each) != Floor::None; });
    auto kind = static_cast<size_t>(floor == scene.objects.end() ? Floor::None : kindOfFloor(*floor));
    if (bench.widgets.choice("floor", kind, spelt("none", "shadow catcher", "curved sweep"),
                             "What the product stands on.")) {
        setFloor(scene, static_cast<Floor>(kind),
                 bench.document.assets().model({.file = std::string(sweepFile), .smooth = true}));
        bench.selection.reset();
    } else if (floor != scene.objects.end() && floor->shadowCatcher) {
        drawCatcherFields(bench, *floor);
    } else if (floor != scene.objects.end() && !floor->material.empty()) {
        bench.widgets.fields(only(fieldsOf(scene.materials.at(floor->material)), {"color", "base_color"}));
    }
}

void drawLooks(Workbench& bench, StillDialog& still) {
    Scene& scene = bench.scene();
    std::optional<std::string> worn;
    for (const auto& [name, look] : scene.looks) {
        if (bench.widgets.listItem(name, name == bench.look)) worn = name;
    }
    if (worn && !bench.document.isLoading()) bench.attempt([&] { bench.document.wear(bench.look = *worn); });
    const bool keeps = bench.widgets.button("Keep this look");
    ImGui::SameLine();
    bench.widgets.textBox("Its name", bench.newName);
    if (keeps) bench.look = bench.newName.empty() ? freeName(scene.looks, "look") : std::exchange(bench.newName, {});
    if (keeps) keepLook(scene, bench.look, bench.document.original());
    if (scene.looks.empty() && scene.views.empty()) return;
    if (bench.widgets.button("Render all...")) still.open(StillDialog::Kind::AllShots);
    if (!scene.looks.contains(bench.look)) return;
    ImGui::SameLine();
    if (bench.widgets.button("Update it")) keepLook(scene, bench.look, bench.document.original());
    ImGui::SameLine();
    if (bench.widgets.button("Forget it")) scene.looks.erase(bench.look);
}

void drawMix(Widgets& widgets, Scene& scene) {
    const NameList groups = lightGroupsOf(scene);
    if (groups.empty()) return;
    showHeading("Light mix");
    for (const std::string& group : groups) {
        const Color before = scene.film.mix.contains(group) ? scene.film.mix.at(group) : Color(1);
        Color factor = before;
        float strength = maxComponent(before);
        ImGui::PushID(group.c_str());
        widgets.field(
            Field{"mix", &strength, "Changing it restarts nothing.", {0, limits::coordinate}, {0, 4}}.shownAs(group));
        widgets.remember("mix " + group);
        if (factor != vec3(factor.r)) widgets.field({"tint", &factor, "", {0, limits::coordinate}});
        ImGui::PopID();
        if (strength != maxComponent(before))
            factor = strength * (before == vec3(0) ? vec3(1) : vec3(before) / maxComponent(before));
        if (factor != before) scene.film.mix[group] = factor;
    }
}

void drawLighting(Workbench& bench, FileFlow& files) {
    Scene& scene = bench.scene();
    for (const auto& [label, rig] :
         {std::pair{"Softbox", Rig::Softbox}, std::pair{"Three-point", Rig::ThreePoint}, std::pair{"Rim", Rig::Rim}}) {
        if (bench.widgets.button(label)) {
            if (scene.sky.file == defaultSky)  // whose sun would throw a hard shadow
                scene.sky = {.file = "builtin:studio", .image = bench.document.assets().sky("builtin:studio")};
            setRig(scene, rig);
            bench.selection.reset();
        }
        ImGui::SameLine();
    }
    if (bench.widgets.button("New highlight")) {
        bench.selection.reset();
        takeUpHighlight(bench);
    }
    if (bench.widgets.button("White card")) takeUpCard(bench, 0.9F);
    ImGui::SameLine();
    if (bench.widgets.button("Black card")) takeUpCard(bench, 0);
    bench.widgets.field({"sky_light",
                         &scene.sky.emission,
                         "Multiplies the sky's light, which fills the shadows.",
                         {0, limits::coordinate},
                         {0.01F, 10, true}});
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(scene.lights.size())); clipper.Step();) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            if (bench.widgets.listItem(labelOf(scene, scene.objects.size() + i),
                                       &scene.lights[i] == bench.selectedLight()))
                bench.select(scene.objects.size() + i);
        }
    }
    if (bench.selectedLight() == nullptr) return;
    ImGui::PushID(static_cast<int>(bench.selected()->owner));
    drawLightFields(bench, files, *bench.selectedLight());
    ImGui::PopID();
}

}  // namespace

void drawStudioTab(Workbench& bench, FileFlow& files, StillDialog& still) {
    showHeading("Backdrop");
    drawBackdrop(bench);
    showHeading("Looks");
    drawLooks(bench, still);
    showHeading("Lights");
    drawLighting(bench, files);
    drawMix(bench.widgets, bench.scene());
}

}  // namespace lucida
