#include "viewer/convergence.h"

#include <fmt/format.h>
#include <imgui.h>

namespace lucida {

float estimateError(const Layers& layers) {
    constexpr float darkness = 0.1F;  // errors in what is darker count relative to this
    const Raster<vec4> now = layers[Layer::Light].read<vec4>();
    const Raster<vec4> then = layers[Layer::Older].read<vec4>();
    double sum = 0;
    for (size_t i = 0; i < now.pixels.size(); ++i) {
        const vec4 a = now.pixels[i];
        const vec4 b = then.pixels[i];
        const float moved = average(a - b) / (average(a) + darkness);
        if (a.w > b.w) sum += moved * moved * b.w / (a.w - b.w);
    }
    return static_cast<float>(std::sqrt(sum / static_cast<double>(now.pixels.size())));
}

void plotConvergence(const std::vector<vec2>& points) {
    constexpr float decades = 3;
    const float em = ImGui::GetFontSize();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const vec2 size(ImGui::GetContentRegionAvail().x, 11 * em);
    ImGui::Dummy({size.x, size.y});
    const int octaves =
        std::max(10, points.empty() ? 0 : 2 * static_cast<int>(std::ceil(std::log2(points.back().x) / 2)));
    const auto at = [&](float samples, float error) {
        const vec2 share = glm::clamp(
            vec2(std::log2(samples) / static_cast<float>(octaves), -std::log10(error + 1e-9F) / decades), 0.0F, 1.0F);
        const vec2 point = vec2(corner.x + 3 * em, corner.y + em / 2) + share * (size - em * vec2(4.5F, 2));
        return ImVec2(point.x, point.y);
    };

    ImDrawList& pen = *ImGui::GetWindowDrawList();
    const ImU32 faint = ImGui::GetColorU32(ImGuiCol_TextDisabled);
    const float most = std::exp2(static_cast<float>(octaves));
    for (const float error : {1.0F, 0.1F, 0.01F, 0.001F}) {
        pen.AddLine(at(1, error), at(most, error), ImGui::GetColorU32(ImGuiCol_Separator));
        pen.AddText({corner.x, at(1, error).y - em / 2}, faint, fmt::format("{:g}%", 100 * error).c_str());
    }
    for (int octave = 0; octave <= octaves; octave += octaves > 12 ? 4 : 2) {
        const std::string label = std::to_string(1 << octave);
        const ImVec2 foot = at(std::exp2(static_cast<float>(octave)), 0);
        pen.AddText({foot.x - ImGui::CalcTextSize(label.c_str()).x / 2, foot.y + em / 4}, faint, label.c_str());
    }
    if (points.empty()) return;
    const vec2 first = points.front();
    const float end = std::clamp(first.x * first.y * first.y * 1e6F, first.x, most);
    pen.AddLine(at(first.x, first.y), at(end, first.y * std::sqrt(first.x / end)), faint);
    const ImU32 accent = ImGui::GetColorU32(ImGuiCol_PlotLines);
    for (size_t i = 0; i < points.size(); ++i) {
        pen.AddCircleFilled(at(points[i].x, points[i].y), em / 5, accent);
        if (i > 0) pen.AddLine(at(points[i - 1].x, points[i - 1].y), at(points[i].x, points[i].y), accent, em / 8);
    }
}

}  // namespace lucida
