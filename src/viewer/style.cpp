#include "viewer/style.h"

#include <imgui.h>

#include <array>
#include <initializer_list>

#include "core/embedded.h"

namespace lucida {
namespace {

void loadFont(float scale) {
    static constexpr std::array<ImWchar, 5> latinGreekCyrillic{0x20, 0x4FF, 0x2010, 0x2030, 0};
    const std::string_view font = embeddedFonts().begin()->second;
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()),
                                               14 * scale, &config, latinGreekCyrillic.data());
}

void paint(ImVec4 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = color;
}

ImVec4 grey(float level) {
    return {level, level, 1.04F * level, 1};
}

}  // namespace

// Neutral greys, so that the panel does not tint one's judgement of the picture, and one accent.
void applyStyle(float desktopScale, float pixelsPerUnit) {
    ImGui::GetIO().Fonts->Clear();
    loadFont(desktopScale);
    ImGui::GetIO().FontGlobalScale = 1 / pixelsPerUnit;
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {8, 5};
    style.ItemInnerSpacing = {3, 3};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ChildRounding = 3;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 8;
    style.ScaleAllSizes(desktopScale / pixelsPerUnit);

    paint(grey(0.88F), {ImGuiCol_Text});
    paint(grey(0.56F), {ImGuiCol_TextDisabled});
    paint(grey(0.12F), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
    paint(grey(0.16F), {ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    paint(grey(0.19F), {ImGuiCol_FrameBg});
    paint(grey(0.25F),
          {ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_Border, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    paint(grey(0.32F), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
    paint({0.44F, 0.30F, 0.13F, 1},
          {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg});
    paint({0.70F, 0.46F, 0.16F, 1}, {ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram});
    paint({0.95F, 0.65F, 0.24F, 1},
          {ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark, ImGuiCol_PlotLines, ImGuiCol_NavHighlight});
    paint({0, 0, 0, 0.45F}, {ImGuiCol_ModalWindowDimBg});
}

}  // namespace lucida
