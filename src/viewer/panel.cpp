#include "viewer/panel.h"

#include <imgui.h>

#include <random>

#include "viewer/recent_files.h"
#include "viewer/tabs.h"

namespace lucida {
namespace {

void drawBuiltins(Widgets& widgets, const char* title, const std::vector<std::string>& names, FileFlow& files) {
    if (!widgets.beginMenu(title)) return;
    for (const std::string& name : names) {
        if (widgets.menuItem(name.c_str() + builtinPrefix.size())) files.open(name);
    }
    ImGui::EndMenu();
}

void drawRecent(Widgets& widgets, FileFlow& files) {
    if (!widgets.beginMenu("Open recent")) return;
    ImGui::Dummy({22 * ImGui::GetFontSize(), 0});
    const std::vector<std::string> recent = recentFiles();
    if (recent.empty()) showNote("Nothing yet");
    for (const std::string& file : recent) {
        const Path path = pathFromUtf8(file);
        if (widgets.listItem(utf8(path.parent_path().filename() / path.filename()), false)) files.open(file);
    }
    ImGui::EndMenu();
}

// It cannot be known how long a compiler will take, so this only shows that work goes on.
void drawActivity() {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetFontSize() / 4);
    const float left = corner.x + 0.75F * size.x * (0.5F - 0.5F * static_cast<float>(std::cos(3 * ImGui::GetTime())));
    ImGui::GetWindowDrawList()->AddRectFilled({left, corner.y}, {left + size.x / 4, corner.y + size.y},
                                              ImGui::GetColorU32(ImGuiCol_PlotHistogram));
    ImGui::Dummy(size);
}

}  // namespace

float Panel::width() {
    return 28 * ImGui::GetFontSize();
}

void Panel::draw() {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x - width(), 0});
    ImGui::SetNextWindowSize({width(), window.y});
    ImGui::Begin("Panel", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_MenuBar);
    ImGui::BeginDisabled(bench_.document.isBeingReplaced());
    ImGui::BeginDisabled(bench_.viewport->isShooting());
    drawMenus();
    ImGui::EndDisabled();
    drawProgress();
    drawPage();
    ImGui::EndDisabled();
    const float top = ImGui::GetCursorPosY();
    drawFooter();
    footerHeight_ = ImGui::GetCursorPosY() - top;
    ImGui::End();
}

void Panel::drawFileMenu() {
    Widgets& widgets = bench_.widgets;
    if (widgets.menuItem("Open...", "Ctrl+O")) files_.browse();
    drawRecent(widgets, files_);
    if (widgets.menuItem("Revert", "", !bench_.document.sceneFile().empty())) files_.open(bench_.document.sceneFile());
    ImGui::Separator();
    if (widgets.menuItem("Save", "Ctrl+S")) files_.save();
    if (widgets.menuItem("Save as...", "Ctrl+Shift+S")) files_.saveAs();
    if (widgets.menuItem("Render still...", "Ctrl+R", !gallery_.isOn())) still_.open();
    if (widgets.menuItem("Render film...", "", !gallery_.isOn())) still_.open(StillDialog::Kind::Film);
    ImGui::Separator();
    if (widgets.menuItem("Quit", "Ctrl+Q")) files_.quit();
}

void Panel::drawMenus() {
    if (!ImGui::BeginMenuBar()) return;
    Widgets& widgets = bench_.widgets;
    if (widgets.beginMenu("File")) {
        drawFileMenu();
        ImGui::EndMenu();
    }
    if (widgets.beginMenu("Edit")) {
        if (widgets.menuItem("Undo", "Ctrl+Z", !gallery_.isOn())) bench_.document.undo();
        if (widgets.menuItem("Redo", "Ctrl+Shift+Z", !gallery_.isOn())) bench_.document.redo();
        ImGui::EndMenu();
    }
    drawBuiltins(widgets, "Examples", builtinScenes(), files_);
    drawBuiltins(widgets, "Skies", builtinSkies(), files_);
    if (widgets.menuItem("Gallery", "", !still_.isOpen() && !gallery_.isOn()))
        gallery_.start(std::random_device()() % 100'000);
    ImGui::EndMenuBar();
}

void Panel::drawProgress() {
    const Viewport& viewport = *bench_.viewport;
    const Renderer::Progress& progress = viewport.lastFrame().progress;
    const double rate = progress.seconds > 0 ? static_cast<double>(progress.rays) / progress.seconds / 1e6 : 0;
    showText(fmt::format("{} spp  ·  {:.1f} s  ·  {}", viewport.samples(), progress.seconds,
                         viewport.isFinished() ? "finished" : fmt::format("{:.1f} M rays/s", rate)));
    if (progress.discarded > 0)
        showText(fmt::format("{} samples were not finite and count as black.", progress.discarded));
    ImGui::Spacing();
}

void Panel::drawPage() {
    auto tab = static_cast<size_t>(bench_.tab);
    const bool hasTabs = !still_.isOpen() && !gallery_.isOn();
    if (hasTabs)
        bench_.widgets.tabs(spelt("Camera", "Sky", "Objects", "Materials", "Studio", "Render", "Inspect"), tab);
    bench_.tab = static_cast<Tab>(tab);
    if (std::exchange(shownTab_, bench_.tab) != bench_.tab) bench_.search.clear();
    ImGui::BeginChild(hasTabs ? tab + 2 : 1, {0, -footerHeight_});
    if (gallery_.isOn()) gallery_.draw(bench_.widgets, *bench_.viewport, files_);
    still_.draw();
    if (hasTabs) {
        switch (bench_.tab) {
            case Tab::Camera: drawCameraTab(bench_); break;
            case Tab::Sky: drawSkyTab(bench_, files_); break;
            case Tab::Objects: drawObjectsTab(bench_, files_); break;
            case Tab::Materials: drawMaterialsTab(bench_, files_); break;
            case Tab::Studio: drawStudioTab(bench_, files_, still_); break;
            case Tab::Render: drawRenderTab(bench_); break;
            case Tab::Inspect: drawInspectTab(bench_); break;
        }
        if (bench_.tab == Tab::Render) {
            showHeading("A finished picture");
            if (bench_.widgets.button("Render still...")) still_.open();
            ImGui::SameLine();
            if (bench_.widgets.button("Render film...")) still_.open(StillDialog::Kind::Film);
        }
    }
    ImGui::EndChild();
}

void Panel::drawFooter() {
    const std::optional<vec3> pointed = bench_.viewport->lastFrame().pointed;
    const Document& document = bench_.document;
    ImGui::Separator();
    files_.drawRecoveryOffer(bench_.widgets);
    if (document.isLoading()) {
        ImGui::ProgressBar(document.loadedFraction(), {-1, ImGui::GetFontSize() / 4}, "");
        showText(fmt::format("{:.0f}%  ·  {}", 100 * document.loadedFraction(), document.activity()));
        showNote("Esc cancels.");
    } else if (const std::string activity = bench_.viewport->activity(); !activity.empty()) {
        drawActivity();
        showText(activity);
    } else if (!document.message.empty()) {
        showText(document.message);
    }
    showNote(pointed        ? fmt::format("R {:.4g}   G {:.4g}   B {:.4g}", pointed->r, pointed->g, pointed->b)
             : bench_.walks ? "Drag looks around, W A S D walk, click selects."
                            : "Drag orbits, click selects, Ctrl+click focuses.");
}

}  // namespace lucida
