#include "core/text.h"
#include "viewer/tabs.h"

#include <imgui.h>

namespace lucida {
namespace {

// The radius of an object over that which the library's lengths suit: in the world, and in its own frame.
vec2 sizeOf(const Object* object) {
    if (object == nullptr) return vec2(1);
    const vec3 size = sizeInFrame(*object);
    return glm::max(vec2(maxComponent(glm::abs(size * object->scale)), maxComponent(size)) / (2 * presetRadius), 1e-9F);
}

void putOn(Workbench& bench, const MaterialLibrary::Entry& entry, const Selection& selection) {
    const std::vector<Selection> selected = bench.allSelected();
    const auto isIt = [&](const Selection& each) {
        return each.owner == selection.owner && each.part == selection.part;
    };
    if (selected.size() < 2 || std::ranges::none_of(selected, isIt)) bench.select(selection);
    if (bench.selectedObject() == nullptr) return;
    bench.attempt([&] {
        const vec2 size = sizeOf(bench.selectedObject());
        Material material = resized(entry.material, size.x, size.y);
        loadMaps(material, bench.document.assets());
        // The edges belong to the shape, whatever it is made of.
        if (!bench.material.name.empty() && material.edgeRadius == 0)
            material.edgeRadius = valueOf(bench.scene(), bench.material).edgeRadius;
        for (const Selection& each : bench.allSelected())
            bench.material = give(bench.scene(), each, entry.name, material);
    });
}

void drawTile(Workbench& bench, const MaterialLibrary::Entry& entry, float side) {
    const bool isClicked = bench.widgets.tile(entry.name, bench.thumbnails.of(entry.thumbnail), side);
    const vec2 pointer(ImGui::GetMousePos().x, ImGui::GetMousePos().y);
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))
        showImage(*ImGui::GetForegroundDrawList(), bench.thumbnails.of(entry.thumbnail), pointer + side / 8,
                  side * 0.6F);
    if (isClicked && bench.selectedObject() != nullptr) {
        putOn(bench, entry, *bench.selected());
    } else if (isClicked) {
        bench.document.message = "Drag it onto a part, or select one first.";
    } else if (ImGui::IsItemDeactivated() && pointer == glm::clamp(pointer, vec2(0), bench.sight.size)) {
        bench.findSpot(pointer, [&bench, entry](const std::optional<Spot>& spot) {
            if (spot) putOn(bench, entry, spot->of);
        });
    }
}

void drawAdding(Workbench& bench) {
    if (std::ranges::count(materialsOf(bench.scene()), bench.material) == 0) return;
    ImGui::BeginDisabled(bench.viewport->isShooting());
    const bool adds = bench.widgets.button("Add the selected material");
    ImGui::EndDisabled();
    ImGui::SameLine();
    bench.widgets.textBox("Its name", bench.newName);
    if (!adds) return;
    bench.attempt([&] {
        const vec2 size = sizeOf(bench.selectedObject());
        Shot swatch = MaterialLibrary::swatchOf(
            bench.newName.empty() ? bench.material.name : std::exchange(bench.newName, {}),
            resized(valueOf(bench.scene(), bench.material), 1 / size.x, 1 / size.y), bench.document.assets());
        bench.viewport->startShots({std::move(swatch)}, [&bench] { bench.library.refresh(); });
    });
}

}  // namespace

void drawLibrary(Workbench& bench) {
    constexpr int columns = 4;
    if (const Object* object = bench.selectedObject(); object != nullptr && object->model)
        drawPartsTree(bench, bench.selected()->owner);
    bench.widgets.textBox("Search", bench.search);
    drawAdding(bench);
    Warnings warnings;
    ImGui::BeginChild("Library");
    const float side = (ImGui::GetContentRegionAvail().x - (columns - 1) * ImGui::GetStyle().ItemSpacing.x) / columns;
    std::string_view group;
    int column = 0;
    for (const MaterialLibrary::Entry& entry : bench.library.entries(warnings)) {
        if (lowercase(entry.group + " " + entry.name).find(lowercase(bench.search)) == std::string::npos) continue;
        if (std::exchange(group, entry.group) != entry.group) {
            showHeading(group);
            column = 0;
        }
        if (column++ % columns != 0) ImGui::SameLine();
        ImGui::PushID(entry.group.c_str());
        drawTile(bench, entry, std::max(side, 1.0F));
        ImGui::PopID();
    }
    ImGui::EndChild();
    bench.document.warn(warnings);
}

}  // namespace lucida
