#include "viewer/viewer.h"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include "edit/orbit.h"
#include "io/image_writer.h"
#include "io/scene_reader.h"
#include "scene/layout.h"

namespace lucida {

Viewer::Viewer(const std::string& file, const std::vector<std::string>& assignments, ivec2 windowSize)
    : scene_(loadScene(file, assignments, assets_)),
      name_(file.substr(file.find_last_of("/\\:") + 1)),
      window_(windowSize) {
    report(assets_.takeWarnings());
}

void Viewer::frame() {
    if (!window_.beginFrame(viewport_.isFinished())) return;
    const Camera before = scene_.camera;
    panel_.draw(scene_, assets_, viewport_, message_);
    navigate();
    if (!(scene_.camera.distance() > 0) || scene_.camera.up == vec3(0)) scene_.camera = before;

    Warnings warnings;
    viewport_.advance(scene_, pictureSize(), warnings);
    report(warnings);
    window_.setTitle(fmt::format("Lucida - {} - {} spp", name_, viewport_.samples()));
    for (const Window::Key key : window_.keysPressed()) {
        if (key.code == GLFW_KEY_F12) saveScreenshot();
        if (key.code == GLFW_KEY_F && !ImGui::GetIO().WantTextInput) {
            scene_.camera = framed(scene_.camera, layOut(scene_).bounds(),
                                   static_cast<float>(pictureSize().x) / static_cast<float>(pictureSize().y));
        }
    }
    viewport_.draw();
    window_.endFrame();
}

ivec2 Viewer::pictureSize() const {
    const auto panel = static_cast<int>(Panel::width() * ImGui::GetIO().DisplayFramebufferScale.x);
    return glm::max(window_.pixels() - ivec2(panel, 0), 1);
}

void Viewer::navigate() {
    const ImGuiIO& io = ImGui::GetIO();
    if (io.WantCaptureMouse) return;
    const vec2 drag = vec2(io.MouseDelta.x, io.MouseDelta.y) / io.DisplaySize.y;
    const auto isDragging = [](int button) { return ImGui::IsMouseDown(button) && !ImGui::IsMouseClicked(button); };
    if (isDragging(ImGuiMouseButton_Left)) scene_.camera = orbited(scene_.camera, drag);
    if (isDragging(ImGuiMouseButton_Right) || isDragging(ImGuiMouseButton_Middle))
        scene_.camera = panned(scene_.camera, drag);
    if (io.MouseWheel != 0) scene_.camera = dollied(scene_.camera, io.MouseWheel);
}

void Viewer::saveScreenshot() {
    std::error_code ignored;
    std::string name;
    for (int number = 1; name.empty() || std::filesystem::exists(name, ignored); ++number)
        name = fmt::format("lucida-{:04}.png", number);
    try {
        writeFile(name, encodeImage(viewport_.photograph(), ImageFormat::Png));
        message_ = "Saved " + name;
    } catch (const Error& error) {
        report({fmt::format("{}: {}", name, error.what())});
    }
}

void Viewer::report(const Warnings& warnings) {
    for (const std::string& warning : warnings) {
        fmt::print(stderr, "lucida: warning: {}\n", warning);
        message_ = warning;
    }
}

}  // namespace lucida
