#include "viewer/overlay.h"

#include <imgui.h>

#include "scene/names.h"

namespace lucida {
namespace {

constexpr ImU32 shade = IM_COL32(0, 0, 0, 170);

}  // namespace

void drawFilmFrame(vec2 size, float filmAspect) {
    const vec2 margin = (size - glm::min(size, vec2(size.y * filmAspect, size.x / filmAspect))) / 2.0F;
    const vec2 bar = margin.x > margin.y ? vec2(margin.x, size.y) : vec2(size.x, margin.y);
    ImGui::GetBackgroundDrawList()->AddRectFilled({0, 0}, {bar.x, bar.y}, shade);
    ImGui::GetBackgroundDrawList()->AddRectFilled({size.x - bar.x, size.y - bar.y}, {size.x, size.y}, shade);
}

void drawComparison(vec2 size, Sampling left, Sampling right) {
    ImDrawList& pen = *ImGui::GetBackgroundDrawList();
    const float em = ImGui::GetFontSize();
    pen.AddLine({size.x / 2, 0}, {size.x / 2, size.y}, IM_COL32_WHITE);
    for (const bool isLeft : {true, false}) {
        const std::string name(namesOf<Sampling>[static_cast<size_t>(isLeft ? left : right)]);
        const float width = ImGui::CalcTextSize(name.c_str()).x + em;
        const float x = size.x / 2 + (isLeft ? -width - em / 2 : em / 2);
        pen.AddRectFilled({x, em / 2}, {x + width, 2 * em}, shade, em / 4);
        pen.AddText({x + em / 2, 0.75F * em}, IM_COL32_WHITE, name.c_str());
    }
}

}  // namespace lucida
