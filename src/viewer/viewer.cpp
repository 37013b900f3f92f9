#include "viewer/viewer.h"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include "edit/orbit.h"
#include "io/image_writer.h"
#include "scene/layout.h"

namespace lucida {
namespace {

constexpr float clickRadius = 3;  // pixels that the pointer may stray before a click becomes a drag

}  // namespace

Viewer::Viewer(const std::string& file, const std::vector<std::string>& assignments, ivec2 windowSize)
    : document_(file, assignments), window_(windowSize) {}

void Viewer::frame() {
    if (!window_.beginFrame(viewport_->isFinished() && !isBusy())) return;
    for (const std::string& file : window_.input().dropped) drop(file);
    if (window_.input().wantsToClose) files_.quit();
    if (document_.finishOpening()) {
        viewport_.emplace();  // so that this scene does not pay for the last one's features
        panel_.select(std::nullopt);
    }

    Camera& camera = document_.scene.camera;
    const Camera before = camera;
    widgets_.beginFrame();
    panel_.draw(*viewport_);
    files_.draw(widgets_);
    if (!ImGui::GetIO().WantCaptureMouse) navigate();
    for (const Window::Key key : window_.input().keys) press(key);
    if (!(camera.distance() > 0) || camera.up == vec3(0)) camera = before;
    if (!ImGui::IsAnyMouseDown() && !ImGui::IsAnyItemActive()) document_.endGesture();

    render();
    window_.setTitle(fmt::format("Lucida - {}{} - {} spp", document_.name(), document_.isModified() ? "*" : "",
                                 viewport_->samples()));
    viewport_->draw();
    window_.endFrame();
}

void Viewer::render() {
    Warnings warnings;
    viewport_->advance(document_.scene, pictureSize(), warnings);
    document_.warn(warnings);
}

ivec2 Viewer::pictureSize() const {
    const auto panel = static_cast<int>(Panel::width() * ImGui::GetIO().DisplayFramebufferScale.x);
    return glm::max(window_.pixels() - ivec2(panel, 0), 1);
}

void Viewer::navigate() {
    const ImGuiIO& io = ImGui::GetIO();
    Camera& camera = document_.scene.camera;
    const vec2 drag = vec2(io.MouseDelta.x, io.MouseDelta.y) / io.DisplaySize.y;
    const auto isDragging = [](int button) { return ImGui::IsMouseDragging(button, clickRadius); };
    if (isDragging(ImGuiMouseButton_Left)) camera = orbited(camera, drag);
    if (isDragging(ImGuiMouseButton_Right) || isDragging(ImGuiMouseButton_Middle)) camera = panned(camera, drag);
    if (io.MouseWheel != 0) camera = dollied(camera, io.MouseWheel);
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
        ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, clickRadius).x == 0 &&
        ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, clickRadius).y == 0) {
        click();
    }
}

void Viewer::click() {
    const ImGuiIO& io = ImGui::GetIO();
    const std::optional<Pick> pick =
        viewport_->pick(vec2(io.MousePos.x, io.MousePos.y) / vec2(io.DisplaySize.x - Panel::width(), io.DisplaySize.y));
    if (!window_.input().controlClicked) return panel_.select(pick);
    if (pick) document_.scene.camera.focusDistance = std::min(pick->depth, limits::coordinate);
}

void Viewer::press(Window::Key key) {
    if (key.code == GLFW_KEY_F12) saveScreenshot();
    if (ImGui::GetIO().WantTextInput || files_.hasDialog()) return;
    if (key.code == GLFW_KEY_F) frameSelection();
    if (!key.control) return;
    if (key.code == GLFW_KEY_O) files_.browse();
    if (key.code == GLFW_KEY_S) key.shift ? files_.saveAs() : files_.save();
    if (key.code == GLFW_KEY_Z) key.shift ? document_.redo() : document_.undo();
    if (key.code == GLFW_KEY_Q) files_.quit();
}

void Viewer::frameSelection() {
    Scene part = document_.scene;
    if (const auto selected = panel_.selectedObject()) part.objects = {part.objects[*selected]};
    const vec2 size = pictureSize();
    try {
        document_.scene.camera = framed(part.camera, layOut(part).bounds(), size.x / size.y);
    } catch (const Error& error) {
        document_.warn({error.what()});
    }
}

void Viewer::saveScreenshot() {
    std::error_code ignored;
    std::string name;
    for (int number = 1; name.empty() || std::filesystem::exists(name, ignored); ++number)
        name = fmt::format("lucida-{:04}.png", number);
    try {
        writeFile(name, encodeImage(viewport_->photograph(), ImageFormat::Png));
        document_.message = "Saved " + name;
    } catch (const Error& error) {
        document_.warn({fmt::format("{}: {}", name, error.what())});
    }
}

}  // namespace lucida
