#include "core/text.h"
#include "scene/parts.h"
#include "viewer/tabs.h"

#include <imgui.h>

namespace lucida {
namespace {

struct TreeRow {
    uint part = 0;
    int depth = 0;
};

std::vector<TreeRow> rowsOf(const Workbench& bench, size_t owner, const std::vector<Model::Part>& parts) {
    const std::string wanted = lowercase(bench.partSearch);
    std::vector<TreeRow> rows;
    std::vector<uint> ends;  // of the parts above
    for (uint i = 0; i < parts.size();
         i = !wanted.empty() || bench.openParts.contains({owner, i}) ? i + 1 : parts[i].end) {
        while (!ends.empty() && ends.back() <= i) ends.pop_back();
        if (wanted.empty() || lowercase(parts[i].name).find(wanted) != std::string::npos)
            rows.push_back({i, static_cast<int>(ends.size())});
        if (wanted.empty()) ends.push_back(parts[i].end);
    }
    return rows;
}

void drawRow(Workbench& bench, size_t owner, TreeRow row, bool isHidden) {
    const Model::Part& part = bench.scene().objects[owner].model->parts[row.part];
    const float em = ImGui::GetFontSize();
    const float left = ImGui::GetCursorPosX() + em * static_cast<float>(std::min(row.depth, 12));
    ImGui::PushID(static_cast<int>(row.part));
    if (part.end > row.part + 1) {
        const bool isOpen = bench.openParts.contains({owner, row.part});
        ImGui::SetCursorPosX(left);
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
        ImGui::PushStyleColor(ImGuiCol_Button, 0);
        if (ImGui::ArrowButton("##open", isOpen ? ImGuiDir_Down : ImGuiDir_Right))
            isOpen ? void(bench.openParts.erase({owner, row.part})) : void(bench.openParts.insert({owner, row.part}));
        ImGui::PopStyleColor();
        ImGui::PopStyleVar();
        bench.widgets.remember("open " + part.name);
        ImGui::SameLine();
    }
    ImGui::SetCursorPosX(left + 1.4F * em);
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetColorU32(isHidden ? ImGuiCol_TextDisabled : ImGuiCol_Text));
    const bool isSelected =
        bench.selected()->part == row.part || (bench.selected()->isPart() && bench.moreParts.contains(row.part));
    if (bench.widgets.listItem(part.name, isSelected)) {
        const bool extends = ImGui::GetIO().KeyCtrl || ImGui::GetIO().KeyShift;
        extends ? bench.extendSelection({owner, row.part}) : bench.select(Selection{owner, row.part});
    }
    ImGui::PopStyleColor();
    ImGui::PopID();
}

}  // namespace

void drawPartsTree(Workbench& bench, size_t owner) {
    const Object& object = bench.scene().objects[owner];
    const std::vector<Model::Part>& parts = object.model->parts;
    if (parts.size() < 2) return;
    showHeading(fmt::format("{} parts", parts.size()));
    bench.widgets.textBox("Search the parts", bench.partSearch);

    const uint selected = bench.selected()->part;
    int& shown = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("shown part"), -1);
    const bool isNew =
        std::exchange(shown, static_cast<int>(selected)) != static_cast<int>(selected) && selected != Model::noPart;
    for (uint above = selected; isNew && (above = parts[above].parent) != Model::noPart;)
        bench.openParts.insert({owner, above});
    const std::vector<TreeRow> rows = rowsOf(bench, owner, parts);
    const std::vector<PartState> states = partStates(object);

    const float line = ImGui::GetTextLineHeightWithSpacing();
    beginList("Parts", static_cast<float>(std::min<size_t>(parts.size(), 8)));
    const float top = line * static_cast<float>(std::ranges::find(rows, selected, &TreeRow::part) - rows.begin());
    if (isNew && (top < ImGui::GetScrollY() || top + line > ImGui::GetScrollY() + ImGui::GetWindowHeight()))
        ImGui::SetScrollY(top - 3 * line);
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(rows.size()), line); clipper.Step();) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
            drawRow(bench, owner, rows[i], !states.empty() && states[rows[i].part].hidden);
    }
    ImGui::EndChild();
    if (!bench.selected()->isPart() || !bench.widgets.button("Select all like this")) return;
    for (const uint part : partsLike(*object.model, bench.selected()->part)) bench.moreParts.insert(part);
}

}  // namespace lucida
