#include <imgui.h>

#include "io/ies.h"
#include "viewer/tabs.h"
#include "viewer/tools.h"

namespace lucida {
namespace {

void drawImageChoice(Workbench& bench, FileFlow& files, Light& light) {
    const auto take = [&bench, owner = bench.selected()->owner](const ImageMap& image) {
        Light* own = owner < ownersIn(bench.scene()) ? lightOf(bench.scene(), owner) : nullptr;
        if (own == nullptr || (own->type != LightType::Area && own->type != LightType::Point)) return;
        (own->type == LightType::Area ? own->map : own->profile) = image.file;
        own->image = image.image;
        if (own->type == LightType::Point && image.image) own->intensity = 1;  // the file has the candela
    };
    const bool isArea = light.type == LightType::Area;
    const std::string& file = isArea ? light.map : light.profile;
    std::vector<std::string_view> names{"none"};
    if (isArea) names.insert(names.end(), {"gradient", "glow", "strip"});
    if (!file.empty() && !file.starts_with(builtinPrefix))
        names.push_back(std::string_view(file).substr(file.rfind('/') + 1));
    size_t index = std::ranges::find(names, file.substr(file.find_last_of(":/") + 1)) - names.begin();
    index = file.empty() ? 0 : std::min(index, names.size() - 1);
    names.emplace_back("From a file...");
    const char* help = isArea ? "A gradient or an image that shapes its light." : "A real lamp's IES file.";
    if (!bench.widgets.choice(isArea ? "map" : "profile", index, names, help)) return;
    if (index == 0) return take({});
    if (index + 1 == names.size()) return isArea ? files.browseMap(Slot::Emission, take) : files.browseProfile(take);
    if (index > 3 || !isArea) return;
    const std::string builtin = fmt::format("{}{}", builtinPrefix, names[index]);
    take({builtin, bench.document.assets().texture(builtin, Slot::Emission)});
}

void drawLinks(Workbench& bench, Light& light) {
    if (bench.widgets.button("Light only...")) takeUpLink(bench, &Light::only);
    ImGui::SameLine();
    if (bench.widgets.button("Leave out...")) takeUpLink(bench, &Light::except);
    for (NameList* links : {&light.only, &light.except}) {
        std::erase_if(*links, [&](const std::string& link) {
            return bench.widgets.listItem(fmt::format("× {} {}", links == &light.only ? "only" : "not", link), false);
        });
    }
}

void drawLumens(Widgets& widgets, Light& light) {
    // Summing a profile takes too long for every frame, and its file gives its strength anyway.
    if (light.type == LightType::Sun || !light.profile.empty()) return;
    const float shown = light.intensity * lumensPerCandela(light);
    float lumens = shown;
    widgets.field(lumensField(lumens));
    if (lumens != shown) light.intensity = lumens / std::max(lumensPerCandela(light), 1e-12F);
}

}  // namespace

void drawLightFields(Workbench& bench, FileFlow& files, Light& light) {
    const Light before = light;
    const float distance = bench.scene().camera.distance();
    Fields fields = fieldsOf(light);
    setSlider(fields, "position", {0, distance});
    setSlider(fields, "radius", {0, distance / 4});
    if (light.type != LightType::Sun)
        setSlider(fields, "intensity", {distance * distance / 1e3F, distance * distance * 1e3F, true});
    setSlider(fields, "target", {0, distance});
    if (bench.widgets.button("Place its highlight")) takeUpHighlight(bench);
    const bool isRound = light.type == LightType::Point && light.profile.empty();
    bench.widgets.fields(without(
        fields, {light.target || isRound ? "direction" : "", isRound ? "up" : "", "map", "profile", "only", "except"}));
    drawLumens(bench.widgets, light);
    if (light.type == LightType::Area || light.type == LightType::Point) drawImageChoice(bench, files, light);
    drawLinks(bench, light);
    if (light.target && !before.target) light.target = bench.scene().camera.target;
    if (!light.target && before.target) light.direction = before.aim();
    // The inner angle gives way to the outer, and comes back while that is still being dragged or typed.
    float& inner = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("inner"), light.innerAngle);
    if (bench.widgets.held() != "outer_angle") inner = light.innerAngle;
    light.innerAngle = std::min(inner, light.outerAngle);
}

}  // namespace lucida
