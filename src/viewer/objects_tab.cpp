#include <imgui.h>

#include "core/text.h"
#include "viewer/tabs.h"
#include "viewer/tools.h"

namespace lucida {
namespace {

void drawAddMenu(Workbench& bench, FileFlow& files) {
    Widgets& widgets = bench.widgets;
    Scene& scene = bench.scene();
    if (widgets.button("Add")) ImGui::OpenPopup("Add");
    if (!ImGui::BeginPopup("Add")) return;
    if (widgets.menuItem("Model...")) files.browse(FileFlow::Use::Addition);
    if (widgets.menuItem("Shadow-catching ground")) bench.select(addGround(scene, true));
    if (widgets.menuItem("Ground")) bench.select(addGround(scene, false));
    ImGui::Separator();
    for (const auto& [label, shape] : {std::pair{"Sphere", Shape::Sphere}, std::pair{"Box", Shape::Box},
                                       std::pair{"Quad", Shape::Quad}, std::pair{"Triangle", Shape::Triangle}}) {
        if (widgets.menuItem(label)) bench.select(addShape(scene, shape));
    }
    ImGui::Separator();
    for (const auto& [label, type] :
         {std::pair{"Area light", LightType::Area}, std::pair{"Point light", LightType::Point},
          std::pair{"Spot light", LightType::Spot}, std::pair{"Sun", LightType::Sun}}) {
        if (!widgets.menuItem(label)) continue;
        bench.select(addLight(scene, type));
        if (type != LightType::Sun) takeUpLamp(bench);
    }
    ImGui::EndPopup();
}

void drawList(Workbench& bench) {
    Scene& scene = bench.scene();
    std::vector<Widgets::Entry> entries(ownersIn(scene));
    for (size_t i = 0; i < entries.size(); ++i) entries[i] = {labelOf(scene, i), hiddenOf(scene, i)};
    // So that a click on the object's own row leaves a part or a label.
    const auto selected = bench.selected();
    const size_t before = selected && !selected->isPart() && !selected->label ? selected->owner : entries.size();
    std::optional<size_t> index;
    if (before < entries.size()) index = before;
    bench.widgets.searchableList(entries, index, bench.search);
    if (index && *index != before) bench.select(*index);
}

void drawMaterialChoice(Workbench& bench, std::string& material, std::string_view none) {
    auto& materials = bench.scene().materials;
    std::vector<std::string_view> names = keysOf(materials);
    size_t index = std::ranges::find(names, material) - names.begin();
    names.insert(names.end(), {none, "A new material"});
    if (!bench.widgets.choice("material", index, names, "One of the scene's materials.")) return;
    material = index < materials.size() ? names[index] : "";
    if (index + 1 < names.size()) return;
    material = freeName(materials, "material");
    materials[material] = defaultMaterial(MaterialType::Pbr);
    bench.material = {std::nullopt, material};
    bench.tab = Tab::Materials;
    bench.materialPage = MaterialPage::Values;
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
    bench.widgets.fields(only(fields, {"subdivide", "smooth"}));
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
    drawMaterialChoice(bench, object.material, object.model ? "(the model's own)" : "(plain)");
    bench.widgets.fields(without(fields, {"name", "id", "material", "file", "smooth", "smooth_angle", "subdivide",
                                          "variant", "animation", "time"}));
    if (object.shadowCatcher) drawCatcherFields(bench, object);
    if (object.model) drawModelChoices(bench, index);
}

void drawPart(Workbench& bench, const Selection& selection) {
    showHeading(bench.selectedObject()->model->parts[selection.part].key);
    std::optional<PartChange> shared;  // its material and whether it is hidden go for all that are selected
    changePart(bench.scene(), selection, [&](PartChange& change) {
        const PartChange before = change;
        Fields fields = fieldsOf(change);
        setSlider(fields, "rotate", {0, 200});
        setSlider(fields, "translate",
                  {0, bench.scene().camera.distance() /
                          std::max(maxComponent(glm::abs(vec3(bench.selectedObject()->scale))), 1e-9F)});
        drawMaterialChoice(bench, change.material, "(its own)");
        bench.widgets.fields(without(fields, {"material"}));
        if (change != PartChange() && bench.widgets.button("Back to the model's own")) change = {};
        if (change.material != before.material || change.hidden != before.hidden) shared = change;
    });
    for (const Selection& each : shared ? bench.allSelected() : std::vector<Selection>())
        changePart(bench.scene(), each, [&](PartChange& change) {
            std::tie(change.material, change.hidden) = std::tie(shared->material, shared->hidden);
        });
}

void drawLabelFields(Workbench& bench, Label& label) {
    const Label before = label;
    Fields fields = fieldsOf(label);
    setSlider(fields, "position", {0, label.width});
    drawMaterialChoice(bench, label.material, "(the surface's own)");
    bench.widgets.fields(without(fields, {"file", "material", "part"}));
    if (!label.part.empty() && bench.widgets.button("Print it on all parts")) label.part.clear();
    if (label.depth && !before.depth) label.depth = label.width;
}

void drawLabels(Workbench& bench, FileFlow& files, const Selection& selection) {
    std::vector<Label>& labels = bench.selectedObject()->labels;
    showHeading("Labels");
    for (size_t i = 0; i < labels.size(); ++i) {
        if (bench.widgets.imageItem(labels[i].file.substr(labels[i].file.rfind('/') + 1), "",
                                    bench.thumbnails.of(labels[i].image), selection.label == i))
            bench.select(Selection{.owner = selection.owner, .label = i});
    }
    if (bench.widgets.button("Add a label...")) files.browse(FileFlow::Use::Label);
    if (!selection.label) return;
    ImGui::SameLine();
    if (bench.widgets.button("Remove the label")) return bench.removeSelected();
    ImGui::PushID(static_cast<int>(*selection.label));
    drawLabelFields(bench, labels[*selection.label]);
    ImGui::PopID();
}

}  // namespace

void drawCatcherFields(Workbench& bench, Object& object) {
    const Catcher before = object.catcher.value_or(Catcher());
    Catcher catcher = before;
    Fields fields = fieldsOf(catcher);
    setSlider(fields, "fade", {bench.scene().camera.distance() / 50, 2 * bench.scene().camera.distance(), true});
    bench.widgets.fields(fields);
    if (catcher != before) object.catcher = catcher;
}

void drawObjectsTab(Workbench& bench, FileFlow& files) {
    Scene& scene = bench.scene();
    drawList(bench);
    drawAddMenu(bench, files);
    if (!bench.selected()) return;
    ImGui::SameLine();
    if (bench.widgets.button("Duplicate")) bench.select(duplicate(scene, bench.selected()->owner));
    ImGui::SameLine();
    if (bench.widgets.button("Delete")) return remove(scene, std::exchange(bench.selection, std::nullopt)->owner);

    const Selection selection = *bench.selected();
    const Object* object = bench.selectedObject();
    ImGui::PushID(static_cast<int>(selection.owner));
    if (object != nullptr && object->model && !selection.label) drawPartsTree(bench, selection.owner);
    if (selection.isPart()) {
        drawPart(bench, selection);
    } else if (!selection.label) {
        showHeading(labelOf(scene, selection.owner));
        object != nullptr ? drawObject(bench, selection.owner) : drawLightFields(bench, files, *bench.selectedLight());
    }
    if (object != nullptr) drawLabels(bench, files, selection);
    ImGui::PopID();
}

}  // namespace lucida
