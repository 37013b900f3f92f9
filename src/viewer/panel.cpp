#include "viewer/panel.h"

#include <imgui.h>

namespace lucida {
namespace {

void drawProgress(const Viewport& viewport) {
    const Renderer::Progress& progress = viewport.renderer().progress();
    const double rate = progress.seconds > 0 ? static_cast<double>(progress.rays) / progress.seconds / 1e6 : 0;
    showText(fmt::format("{} samples  ·  {:.1f} s  ·  {:.1f} M rays/s", viewport.samples(), progress.seconds, rate));
    if (viewport.isFinished()) showText("Finished: the noise is below the limit everywhere.");
    if (progress.discarded > 0)
        showText(fmt::format("{} samples were not finite and count as black.", progress.discarded));
}

}  // namespace

float Panel::width() {
    return 26 * ImGui::GetFontSize();
}

void Panel::draw(Scene& scene, Assets& assets, const Viewport& viewport, std::string_view message) {
    widgets_.beginFrame();
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x - width(), 0});
    ImGui::SetNextWindowSize({width(), window.y});
    ImGui::Begin("Panel", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    drawProgress(viewport);
    if (!message.empty()) showText(message);
    ImGui::Spacing();
    widgets_.tabs(spelt("Camera", "Sky", "Materials", "Render"), tab_);
    ImGui::PushID(static_cast<int>(tab_));
    switch (tab_) {
        case 0: drawCamera(scene); break;
        case 1: drawSky(scene.sky, assets); break;
        case 2: drawMaterials(scene); break;
        default: widgets_.fields(fieldsOf(scene.render));
    }
    ImGui::PopID();
    ImGui::End();
}

void Panel::drawCamera(Scene& scene) {
    const float distance = scene.camera.distance();
    Fields fields = fieldsOf(scene.camera);
    setSlider(fields, "aperture", {0, 0.05F * distance});
    setSlider(fields, "focus_distance", {distance / 10, distance * 10, true});
    showHeading("View and lens");
    widgets_.fields(fields);
    showHeading("Display");
    widgets_.fields(fieldsOf(scene.film.display));
}

void Panel::drawSky(Sky& sky, Assets& assets) {
    std::vector<std::string> files = builtinSkies();
    if (sky.image && std::ranges::count(files, sky.file) == 0) files.push_back(sky.file);
    std::vector<std::string_view> names{"uniform"};
    for (const std::string_view file : files) names.push_back(file.substr(file.find_last_of(":/") + 1));
    size_t index = sky.image ? std::ranges::find(files, sky.file) - files.begin() + 1 : 0;
    showHeading("Sky");
    if (widgets_.choice("image", index, names, "A built-in sky, or one colour all round.")) {
        sky.file = index > 0 ? files[index - 1] : "";
        sky.image = index > 0 ? assets.sky(sky.file) : nullptr;
    }
    Fields fields = fieldsOf(sky);
    removeField(fields, "file");
    removeField(fields, sky.image ? "color" : "rotation");
    widgets_.fields(fields);
}

void Panel::drawMaterials(Scene& scene) {
    Material* named = nullptr;
    Object* owner = nullptr;
    const Model::NamedMaterial* own = nullptr;
    size_t index = 0;
    const auto list = [&](const std::string& name) {
        if (widgets_.listItem(name, index == material_)) material_ = index;
        return index++ == material_;
    };
    ImGui::BeginChild("List", {0, 12 * ImGui::GetFontSize()}, true);
    for (auto& [name, material] : scene.materials) named = list(name) ? &material : named;
    for (Object& object : scene.objects) {
        if (!object.model || !object.material.empty()) continue;
        for (const Model::NamedMaterial& entry : object.model->materials) {
            if (list(entry.name)) std::tie(owner, own) = std::pair(&object, &entry);
        }
    }
    ImGui::EndChild();

    if (own != nullptr) {
        Material material = owner->overrides.contains(own->name) ? owner->overrides[own->name] : own->material;
        drawMaterial(material);
        owner->overrides[own->name] = material;
        if (material == own->material) owner->overrides.erase(own->name);
    } else if (named != nullptr) {
        drawMaterial(*named);
    }
}

void Panel::drawMaterial(Material& material) {
    auto type = static_cast<size_t>(material.type);
    if (widgets_.choice("type", type, namesOf<MaterialType>, "The model of reflection."))
        material = defaultMaterial(static_cast<MaterialType>(type));
    widgets_.fields(fieldsOf(material));
}

}  // namespace lucida
