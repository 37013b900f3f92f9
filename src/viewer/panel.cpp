#include "viewer/panel.h"

#include <imgui.h>

#include "core/text.h"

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

std::string labelOf(const Object& object) {
    if (!object.name.empty()) return object.name;
    return object.model ? utf8(pathFromUtf8(object.file).filename())
                        : std::string(namesOf<Shape>[static_cast<size_t>(object.shape)]);
}

}  // namespace

float Panel::width() {
    return 26 * ImGui::GetFontSize();
}

void Panel::draw(const Viewport& viewport) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x - width(), 0});
    ImGui::SetNextWindowSize({width(), window.y});
    ImGui::Begin(
        "Panel", nullptr,
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_MenuBar);
    drawMenus();
    drawProgress(viewport);
    ImGui::Spacing();
    widgets_.tabs(spelt("Camera", "Sky", "Objects", "Materials", "Render"), tab_);
    ImGui::PushID(static_cast<int>(tab_));
    Scene& scene = document_.scene;
    switch (tab_) {
        case CameraTab: drawCamera(scene); break;
        case SkyTab: drawSky(scene.sky); break;
        case ObjectsTab: drawObjects(scene); break;
        case MaterialsTab: drawMaterials(scene); break;
        default: widgets_.fields(fieldsOf(scene.render));
    }
    ImGui::PopID();
    if (!document_.message.empty()) {
        showHeading("Message");
        showText(document_.message);
    }
    ImGui::End();
}

void Panel::drawMenus() {
    if (!ImGui::BeginMenuBar()) return;
    if (ImGui::BeginMenu("File")) {
        if (ImGui::MenuItem("Open...", "Ctrl+O")) files_.browse();
        if (ImGui::MenuItem("Save", "Ctrl+S")) files_.save();
        if (ImGui::MenuItem("Save as...", "Ctrl+Shift+S")) files_.saveAs();
        if (ImGui::MenuItem("Quit", "Ctrl+Q")) files_.quit();
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Edit")) {
        if (ImGui::MenuItem("Undo", "Ctrl+Z")) document_.undo();
        if (ImGui::MenuItem("Redo", "Ctrl+Shift+Z")) document_.redo();
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Examples")) {
        for (const std::string& name : builtinScenes()) {
            if (ImGui::MenuItem(name.c_str() + builtinPrefix.size())) files_.open(name);
        }
        ImGui::EndMenu();
    }
    ImGui::EndMenuBar();
}

std::optional<size_t> Panel::selectedObject() const {
    return object_ < document_.scene.objects.size() ? object_ : std::nullopt;
}

void Panel::select(const std::optional<Pick>& pick) {
    object_ = pick ? std::optional(pick->object) : std::nullopt;
    if (!pick || !selectedObject()) return;
    const Object& object = document_.scene.objects[pick->object];
    const bool isOwn = object.model && object.material.empty() && pick->modelMaterial < object.model->materials.size();
    material_ = isOwn ? MaterialName{object_, object.model->materials[pick->modelMaterial].name}
                      : MaterialName{std::nullopt, object.material};
    if (tab_ != ObjectsTab) tab_ = material_.name.empty() ? ObjectsTab : MaterialsTab;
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

void Panel::drawSky(Sky& sky) {
    std::vector<std::string> files = builtinSkies();
    if (sky.image && std::ranges::count(files, sky.file) == 0) files.push_back(sky.file);
    std::vector<std::string_view> names{"uniform"};
    for (const std::string_view file : files) names.push_back(file.substr(file.find_last_of(":/") + 1));
    size_t index = sky.image ? std::ranges::find(files, sky.file) - files.begin() + 1 : 0;
    showHeading("Sky");
    if (widgets_.choice("image", index, names, "A built-in sky, or one colour all round.")) {
        if (index > 0) files_.open(files[index - 1]);
        if (index == 0) sky = {.color = sky.color, .emission = sky.emission};
    }
    Fields fields = fieldsOf(sky);
    removeField(fields, "file");
    removeField(fields, sky.image ? "color" : "rotation");
    widgets_.fields(fields);
}

void Panel::drawObjects(Scene& scene) {
    ImGui::BeginChild("List", {0, 12 * ImGui::GetFontSize()}, true);
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        if (widgets_.listItem(labelOf(scene.objects[i]), i == object_)) object_ = i;
    }
    ImGui::EndChild();
    const std::optional<size_t> selected = selectedObject();
    if (!selected) return;
    drawObject(scene.objects[*selected], scene);
    if (widgets_.button("Duplicate")) {
        object_ = scene.objects.size();
        scene.objects.push_back(Object(scene.objects[*selected]));
    }
    ImGui::SameLine();
    if (widgets_.button("Delete")) {
        scene.objects.erase(scene.objects.begin() + static_cast<std::ptrdiff_t>(*selected));
        object_.reset();
    }
}

void Panel::drawObject(Object& object, const Scene& scene) {
    std::vector<std::string_view> names = keysOf(scene.materials);
    size_t index = std::ranges::find(names, object.material) - names.begin();
    names.emplace_back(object.model ? "(the model's own)" : "(plain)");
    if (widgets_.choice("material", index, names, "One of the scene's materials."))
        object.material = index + 1 < names.size() ? names[index] : "";

    Fields fields = fieldsOf(object);
    for (const char* key : {"material", "file", "smooth", "variant"})
        removeField(fields, key);  // the last three need a reload
    setSlider(fields, "rotate", {0, 200});
    setSlider(fields, "translate", {0, scene.camera.distance()});
    widgets_.fields(fields);
}

void Panel::drawMaterials(Scene& scene) {
    const auto list = [&](const MaterialName& entry) {
        if (widgets_.listItem(entry.name, entry == material_) || material_.name.empty()) material_ = entry;
    };
    ImGui::BeginChild("List", {0, 12 * ImGui::GetFontSize()}, true);
    for (const auto& [name, material] : scene.materials) list({std::nullopt, name});
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        if (!scene.objects[i].model || !scene.objects[i].material.empty()) continue;
        for (const Model::NamedMaterial& own : scene.objects[i].model->materials) list({i, own.name});
    }
    ImGui::EndChild();

    showHeading(material_.name);
    if (!material_.object && scene.materials.contains(material_.name))
        return drawMaterial(scene.materials[material_.name]);
    if (!material_.object || *material_.object >= scene.objects.size() || !scene.objects[*material_.object].model)
        return;
    Object& owner = scene.objects[*material_.object];
    const auto own = std::ranges::find(owner.model->materials, material_.name, &Model::NamedMaterial::name);
    if (own == owner.model->materials.end()) return;
    Material& material = owner.overrides.try_emplace(own->name, own->material).first->second;
    drawMaterial(material);
    if (material == own->material) owner.overrides.erase(own->name);
}

void Panel::drawMaterial(Material& material) {
    auto type = static_cast<size_t>(material.type);
    if (widgets_.choice("type", type, namesOf<MaterialType>, "The model of reflection."))
        material = defaultMaterial(static_cast<MaterialType>(type));
    widgets_.fields(fieldsOf(material));
}

}  // namespace lucida
