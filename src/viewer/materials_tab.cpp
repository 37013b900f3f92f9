#include "scene/maps.h"
#include "viewer/tabs.h"

#include <imgui.h>

namespace lucida {
namespace {

void drawValues(Widgets& widgets, Material& material, float viewHeight) {
    auto type = static_cast<size_t>(material.type);
    if (widgets.choice("type", type, namesOf<MaterialType>,
                       "The model of reflection. A change drops a model's textures."))
        material = retyped(material, static_cast<MaterialType>(type));
    constexpr auto common = spelt("base_color", "color", "diffuse", "density", "metallic", "roughness", "exponent",
                                  "ior", "transmission", "clearcoat", "emission", "emission_strength", "edge_radius");
    Fields fields = fieldsOf(material);
    setSlider(fields, "edge_radius", {0, viewHeight / 20});
    const auto others = std::stable_partition(
        fields.begin(), fields.end(), [&](const Field& field) { return std::ranges::count(common, field.key) > 0; });
    widgets.fields({fields.begin(), others});
    showHeading("More");
    widgets.fields({others, fields.end()});
}

std::shared_ptr<const TextureImage> imageIn(const Material& material, Slot slot) {
    if (material.maps.contains(slot)) return material.maps.at(slot).image;
    return material.textures.contains(slot) ? material.textures.at(slot).image : nullptr;
}

void drawSlot(Workbench& bench, FileFlow& files, Material& material, Slot slot) {
    if (bench.widgets.button("Choose an image...")) {
        files.browseMap(slot, [&bench, slot, name = bench.material](const ImageMap& map) {
            if (std::ranges::count(materialsOf(bench.scene()), name) == 0) return;
            Material changed = valueOf(bench.scene(), name);
            setMap(changed, slot, map, bench.selectedObject());
            setValue(bench.scene(), name, changed);
        });
    }
    if (!imageIn(material, slot)) return;
    ImGui::SameLine();
    if (bench.widgets.button("Remove")) {
        material.maps.erase(slot);
        if (material.textures.contains(slot)) material.maps[slot] = {};
    } else if (material.maps.contains(slot)) {
        bench.widgets.fields(without(fieldsOf(material.maps.at(slot)), {"file"}));
    }
}

// Those with an image come first.
void drawMaps(Workbench& bench, FileFlow& files, Material& material) {
    const Fields fields = fieldsOf(material);
    std::map<std::pair<bool, Slot>, std::string_view> slots;
    for (const auto& [key, slot] : mapSlots(material.type)) slots[{!imageIn(material, slot), slot}] = key;
    for (const auto& [place, key] : slots) {
        const Slot slot = place.second;
        const auto field = std::ranges::find(fields, key, &Field::key);
        const std::string file = material.maps.contains(slot) ? material.maps.at(slot).file : "the model's own";
        if (bench.widgets.imageItem(captionOf(key, field != fields.end() ? field->caption : ""),
                                    place.first ? "" : file.substr(file.rfind('/') + 1),
                                    bench.thumbnails.of(imageIn(material, slot)), bench.slot == slot))
            bench.slot = bench.slot == slot ? std::nullopt : std::optional(slot);
        if (bench.slot != slot) continue;
        drawSlot(bench, files, material, slot);
        ImGui::Separator();
    }
}

}  // namespace

void drawMaterialsTab(Workbench& bench, FileFlow& files) {
    Scene& scene = bench.scene();
    auto page = static_cast<size_t>(bench.materialPage);
    bench.widgets.tabs(spelt("Values", "Maps", "Library"), page);
    bench.materialPage = static_cast<MaterialPage>(page);
    if (bench.materialPage == MaterialPage::Library) return drawLibrary(bench);

    const std::vector<MaterialName> names = materialsOf(scene);
    if (names.empty()) return showNote("There are no materials yet. Drag one from the library onto an object.");
    std::vector<Widgets::Entry> entries(names.size());
    for (size_t i = 0; i < names.size(); ++i) entries[i] = {names[i].name};
    std::optional<size_t> index = (std::ranges::find(names, bench.material) - names.begin()) % names.size();
    bench.widgets.searchableList(entries, index, bench.search);

    const auto& [object, name] = bench.material = names[*index];
    showHeading(object ? fmt::format("{}, of {}", name, labelOf(scene, *object)) : name);
    ImGui::PushID(static_cast<int>(*index));
    if (object) {
        ImGui::BeginDisabled(!scene.objects[*object].overrides.contains(name));
        if (bench.widgets.button("Back to the model's own")) scene.objects[*object].overrides.erase(name);
        ImGui::EndDisabled();
    }
    Material material = valueOf(scene, bench.material);
    bench.materialPage == MaterialPage::Maps ? drawMaps(bench, files, material)
                                             : drawValues(bench.widgets, material, 2 * scene.camera.halfHeight());
    setValue(scene, bench.material, material);
    ImGui::PopID();
}

}  // namespace lucida
