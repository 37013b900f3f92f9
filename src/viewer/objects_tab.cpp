#include <imgui.h>

#include "core/text.h"
#include "viewer/tabs.h"

namespace lucida {
namespace {

void drawAddMenu(Workbench& bench, FileFlow& files) {
    Widgets& widgets = bench.widgets;
    Scene& scene = bench.scene();
    if (widgets.button("Add")) ImGui::OpenPopup("Add");
    if (!ImGui::BeginPopup("Add")) return;
    if (widgets.menuItem("Model...")) files.browse(FileFlow::Use::Addition);
    if (widgets.menuItem("Shadow-catching ground")) bench.owner = addGround(scene, true);
    if (widgets.menuItem("Ground")) bench.owner = addGround(scene, false);
    ImGui::Separator();
    for (const auto& [label, shape] : {std::pair{"Sphere", Shape::Sphere}, std::pair{"Box", Shape::Box},
                                       std::pair{"Quad", Shape::Quad}, std::pair{"Triangle", Shape::Triangle}}) {
        if (widgets.menuItem(label)) bench.owner = addShape(scene, shape);
    }
    ImGui::Separator();
    for (const auto& [label, type] : {std::pair{"Point light", LightType::Point},
                                      std::pair{"Spot light", LightType::Spot}, std::pair{"Sun", LightType::Sun}}) {
        if (widgets.menuItem(label)) bench.owner = addLight(scene, type);
    }
    ImGui::EndPopup();
}

void drawList(Workbench& bench) {
    Scene& scene = bench.scene();
    std::vector<Widgets::Entry> entries(ownersIn(scene));
    for (size_t i = 0; i < entries.size(); ++i) entries[i] = {labelOf(scene, i), hiddenOf(scene, i)};
    bench.widgets.searchableList(entries, bench.owner, bench.search);
}

void drawMaterialChoice(Workbench& bench, Object& object) {
    auto& materials = bench.scene().materials;
    std::vector<std::string_view> names = keysOf(materials);
    size_t index = std::ranges::find(names, object.material) - names.begin();
    names.emplace_back(object.model ? "(the model's own)" : "(plain)");
    names.emplace_back("A new material");
    if (!bench.widgets.choice("material", index, names, "One of the scene's materials.")) return;
    object.material = index < materials.size() ? names[index] : "";
    if (index + 1 < names.size()) return;
    object.material = freeName(materials, "material");
    materials[object.material] = defaultMaterial(MaterialType::Pbr);
    bench.material = {std::nullopt, object.material};
    bench.tab = Tab::Materials;
}

void chooseName(Widgets& widgets, const Fields& fields, std::vector<std::string_view> names, std::string_view none) {
    if (names.empty()) return;
    std::string& value = *std::get<std::string*>(fields[0].value);
    size_t index = std::ranges::find(names, value) - names.begin();
    names.push_back(none);
    if (widgets.choice(fields[0].key, index, names, fields[0].help))
        value = index + 1 < names.size() ? names[index] : "";
}

// These keys choose among the models that a file can give, so they take effect through a load.
void drawModelChoices(Workbench& bench, size_t index) {
    const Object& object = bench.scene().objects[index];
    const Model& model = *object.model;
    Object wanted = object;
    Fields fields = fieldsOf(wanted);
    bench.widgets.fields(only(fields, {"smooth"}));
    if (object.smooth) bench.widgets.fields(only(fields, {"smooth_angle"}));
    chooseName(bench.widgets, only(fields, {"variant"}), {model.variants.begin(), model.variants.end()}, "(default)");
    if (!model.animations.empty()) {
        std::vector<std::string_view> names;
        for (const Model::Animation& each : model.animations) names.emplace_back(each.name);
        std::erase(names, "");
        chooseName(bench.widgets, only(fields, {"animation"}), names, "(first)");
        setSlider(fields, "time", {0, std::ranges::max(model.animations, {}, &Model::Animation::seconds).seconds});
        bench.widgets.fields(only(fields, {"time"}));
    }
    if (wanted != object) bench.document.changeModel(index, wanted);
}

void drawObject(Workbench& bench, size_t index) {
    Object& object = bench.scene().objects[index];
    Fields fields = fieldsOf(object);
    setSlider(fields, "rotate", {0, 200});
    setSlider(fields, "translate", {0, bench.scene().camera.distance()});
    bench.widgets.fields(only(fields, {"name"}));
    drawMaterialChoice(bench, object);
    bench.widgets.fields(
        without(fields, {"name", "material", "file", "smooth", "smooth_angle", "variant", "animation", "time"}));
    if (object.model) drawModelChoices(bench, index);
}

void drawLight(Workbench& bench, Light& light) {
    const Light before = light;
    const float distance = bench.scene().camera.distance();
    Fields fields = fieldsOf(light);
    setSlider(fields, "position", {0, distance});
    setSlider(fields, "radius", {0, distance / 4});
    if (light.type != LightType::Sun)
        setSlider(fields, "intensity", {distance * distance / 1e3F, distance * distance * 1e3F, true});
    bench.widgets.fields(fields);
    if (light.direction == vec3(0)) light.direction = before.direction;
    // The inner angle gives way to the outer, and comes back while that is still being dragged or typed.
    float& inner = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("inner"), light.innerAngle);
    if (bench.widgets.held() != "outer_angle") inner = light.innerAngle;
    light.innerAngle = std::min(inner, light.outerAngle);
}

}  // namespace

void drawObjectsTab(Workbench& bench, FileFlow& files) {
    Scene& scene = bench.scene();
    drawList(bench);
    drawAddMenu(bench, files);
    if (!bench.selected()) return;
    ImGui::SameLine();
    if (bench.widgets.button("Duplicate")) bench.owner = duplicate(scene, *bench.owner);
    ImGui::SameLine();
    if (bench.widgets.button("Delete")) return remove(scene, *std::exchange(bench.owner, std::nullopt));
    const size_t owner = *bench.owner;
    showHeading(labelOf(scene, owner));
    ImGui::PushID(static_cast<int>(owner));
    owner < scene.objects.size() ? drawObject(bench, owner)
                                 : drawLight(bench, scene.lights[owner - scene.objects.size()]);
    ImGui::PopID();
}

}  // namespace lucida
