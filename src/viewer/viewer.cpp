#include "viewer/viewer.h"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include "edit/lens.h"
#include "io/scene/scene_reader.h"
#include "scene/layout.h"
#include "viewer/overlay.h"

namespace lucida {
namespace {

// In ImGui's units.
vec2 pictureArea() {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    return glm::max(vec2(window.x - Panel::width(), window.y), 1.0F);
}

// An orbit there would soon end in a wall.
bool isIndoors(const Scene& scene) {
    constexpr float narrowestRoom = 2;
    return std::ranges::any_of(scene.objects, [&](const Object& object) {
        if (object.hidden || object.file == sweepFile || (!object.model && object.shape != Shape::Box)) return false;
        const Extent bounds = roughBounds(scene, {static_cast<size_t>(&object - scene.objects.data())});
        const vec3 size = bounds.max - bounds.min;
        const vec3 eye = scene.camera.position - bounds.min;
        const vec3 outside = eye - glm::clamp(eye, vec3(0), size);
        const bool isRoom = outside.y == 0 && size.y > narrowestRoom;
        const bool isCeiling = outside.y < 0 && outside.y > -2 * narrowestRoom;
        return !bounds.empty() && std::min(size.x, size.z) > narrowestRoom && outside.x == 0 && outside.z == 0 &&
               (isRoom || isCeiling);
    });
}

// For each part of the selected object, whether it or one above it is selected.
std::vector<bool> flagsOfParts(Workbench& bench) {
    std::vector<bool> flags;
    for (const Selection& each : bench.allSelected()) {
        if (!each.isPart()) continue;
        const std::vector<Model::Part>& parts = bench.selectedObject()->model->parts;
        flags.resize(parts.size());
        std::fill(flags.begin() + each.part, flags.begin() + parts[each.part].end, true);
    }
    return flags;
}

std::string freeFileName(std::string_view extension) {
    std::error_code ignored;
    std::string name;
    for (int number = 1; name.empty() || std::filesystem::exists(name, ignored); ++number)
        name = fmt::format("lucida-{:04}{}", number, extension);
    return name;
}

}  // namespace

Viewer::Viewer(const std::string& file, const std::vector<std::string>& assignments, ivec2 windowSize)
    : document_(file, assignments), window_(std::in_place, windowSize) {}

void Viewer::frame() {
    try {
        serveOrRecover();
    } catch (const std::exception& error) {
        const std::string name = freeFileName(".json");
        if (!document_.isModified() || !document_.save(name)) throw;
        throw Error("{}; the scene is saved as {}", error.what(), name);
    }
}

// A reset takes the context, and GLFW gives a new one only with a new window.
void Viewer::serveOrRecover() {
    constexpr int mostResets = 3;
    constexpr double quickSuccession = 60;  // seconds
    try {
        serve();
    } catch (const gl::DeviceReset& reset) {
        resets_ = std::exchange(sinceReset_, {}).seconds() < quickSuccession ? resets_ + 1 : 1;
        if (resets_ >= mostResets) throw;
        const bool wasShooting = viewport().isShooting();
        const ivec2 size = window_->size();
        bench_.viewport.reset();
        bench_.thumbnails.clear();
        window_.emplace(size);
        bench_.viewport.emplace();
        document_.warn({fmt::format("{}. The scene is kept, and rendering goes on in a new context{}", reset.what(),
                                    wasShooting ? "; the still must be started again" : "")});
    }
}

// A model's buffers, materials and textures are often selected with it. So among several files, further models join
// the first, and only an image of radiance is taken for a sky.
void Viewer::drop(const std::vector<std::string>& files) {
    if (files.size() == 1) return files_.open(files[0]);
    bool hasOpened = false;
    for (const std::string& file : files) {
        const Path path = pathFromUtf8(file);
        if (isModelFile(path) || (isSceneFile(path) && !hasOpened))
            files_.open(file, std::exchange(hasOpened, true) ? FileFlow::Use::Companion : FileFlow::Use::ByKind);
    }
    for (const std::string& file : files) {
        const std::optional<ImageFormat> format = imageFormatOf(pathFromUtf8(file));
        if (format && holdsRadiance(*format)) return files_.open(file, FileFlow::Use::Sky);
    }
    if (!hasOpened && !files.empty()) files_.open(files[0]);
}

void Viewer::serve() {
    document_.guardUnsavedWork();
    takeNews();
    const bool isIdle = viewport().isFinished() && !isBusy() && !gallery_.isOn() && !pointer_.hasJustFocused();
    const Window::Load load = viewport().isShooting() ? Window::Load::Still
                              : isIdle                ? Window::Load::Idle
                                                      : Window::Load::Live;
    const bool isShown = window_->beginFrame(load, [&](double seconds) { return viewport().awaitFrame(seconds); });
    bench_.viewport->poll();
    document_.warn(bench_.viewport->takeWarnings());
    if (!isShown) return viewport().isShooting() ? bench_.viewport->requestWithoutPicture() : void();
    drop(window_->input().dropped);
    if (window_->input().wantsToClose) files_.quit();
    if (files_.hasQuit() || (files_.hasFilesWaiting() && !viewport().isShooting())) still_.wrapUp();
    edit();
    render();
    window_->setTitle(fmt::format("Lucida - {}{} - {} spp", gallery_.isOn() ? "gallery" : document_.name(),
                                  document_.isModified() ? "*" : "", viewport().samples()));
    bench_.viewport->draw();
    window_->endFrame();
}

void Viewer::takeNews() {
    const Document::News news = viewport().isShooting() ? Document::News() : document_.poll();
    if (news.isAnotherScene) {
        bench_.viewport->reset();
        bench_.tool.reset();
        bench_.openParts.clear();
        isToFit_ = news.isFramedModel;
        bench_.walks = isIndoors(document_.scene);
    }
    if (news.isAnotherScene || news.hasRenumbered) bench_.selection.reset();
    if (news.addedObject) bench_.select(*news.addedObject);
    if (news.trees) bench_.viewport->adoptTrees(news.trees);
    if (news.hasLoaded) window_->wake();
}

void Viewer::edit() {
    Camera& camera = document_.scene.camera;
    const float aspect = pictureArea().x / pictureArea().y;
    if (std::exchange(isToFit_, false) && aspect < document_.scene.film.aspect()) {
        const Camera further = backedOff(camera, boundsOf(document_.scene), aspect);
        if (further.distance() > camera.distance()) document_.startFrom(further);
    }
    const Camera plain = plainCamera(camera, document_.scene.film.size());
    bench_.sight = {
        bench_.view.showsFilm || still_.isOpen() ? showingFilm(plain, document_.scene.film.aspect(), aspect) : plain,
        pictureArea()};
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) document_.endGesture();  // as of typing in another control
    bench_.widgets.beginFrame();
    panel_.draw();
    if (files_.hasFilesWaiting()) gallery_.leave();
    files_.proceed(!viewport().isShooting());
    files_.draw(bench_.widgets);
    gizmos_.draw(isEditable() && !still_.isOpen());
    if (isEditable()) pointer_.act(window_->input(), !gizmos_.hasPointer());
    if (bench_.tool) drawPrompt(pictureArea(), bench_.tool->prompt);
    for (const Window::Key key : window_->input().keys) press(key);
    document_.settleEdits();
    if (!ImGui::IsAnyMouseDown() && !ImGui::IsAnyItemActive() && !pointer_.isInGesture() &&
        !viewport().hasQuestionsPending())
        document_.endGesture();
}

bool Viewer::isEditable() const {
    return !viewport().isShooting() && !gallery_.isOn() && !files_.hasDialog() && !document_.isBeingReplaced();
}

void Viewer::press(Window::Key key) {
    if (key.code == GLFW_KEY_F12) saveScreenshot();
    if (key.code == GLFW_KEY_Q && key.control) files_.quit();
    if (key.code == GLFW_KEY_ESCAPE && files_.hasDialog()) return files_.cancel();
    if (key.code == GLFW_KEY_ESCAPE && (closeMenus() || std::exchange(bench_.tool, std::nullopt))) return;
    if (key.code == GLFW_KEY_ESCAPE && document_.isLoading() && !ImGui::GetIO().WantTextInput) {
        files_.cancel();
        return document_.cancelLoading();
    }
    if (key.code == GLFW_KEY_ESCAPE) gallery_.leave();
    if (!isEditable()) return;
    if (key.code == GLFW_KEY_O && key.control) files_.browse();
    if (key.code == GLFW_KEY_R && key.control) still_.open();
    if (key.code == GLFW_KEY_S && key.control) key.shift ? files_.saveAs() : files_.save();
    if (ImGui::GetIO().WantTextInput) return;
    if (key.code == GLFW_KEY_ESCAPE && still_.isOpen()) return still_.wrapUp();
    if (key.code == GLFW_KEY_Z && key.control) key.shift ? document_.redo() : document_.undo();
    if (key.code == GLFW_KEY_F && !viewport().hasFailed()) frameSelection();
    if (const std::optional<Selection> selected = bench_.selected()) pressForSelection(key, *selected);
}

void Viewer::frameSelection() {
    Scene& scene = document_.scene;
    const float aspect = bench_.view.showsFilm ? scene.film.aspect() : pictureArea().x / pictureArea().y;
    const std::optional<Selection> selected = bench_.selected();
    scene.camera = framed(scene.camera,
                          !selected            ? productBounds(scene)
                          : selected->isPart() ? roughBounds(scene, *selected)
                                               : boundsOf(scene, selected->owner),
                          aspect);
    scene.camera.focusDistance.reset();
}

void Viewer::pressForSelection(Window::Key key, const Selection& selection) {
    for (const Selection& each : bench_.allSelected()) {
        if (key.code == GLFW_KEY_H) toggleHidden(document_.scene, each);
    }
    if (key.code == GLFW_KEY_D && key.control) bench_.select(duplicate(document_.scene, selection.owner));
    if (key.code == GLFW_KEY_DELETE) bench_.removeSelected();
    if (key.code == GLFW_KEY_ESCAPE) bench_.selection.reset();
}

void Viewer::render() {
    const vec2 area = pictureArea();
    const auto panel = static_cast<int>(Panel::width() * ImGui::GetIO().DisplayFramebufferScale.x);
    const ivec2 size = glm::max(window_->pixels() - ivec2(panel, 0), 1);
    Scene scene = gallery_.isOn() ? gallery_.scene() : document_.scene;
    ViewSettings view = gallery_.isOn() ? ViewSettings{.denoises = true, .fillsFrame = true} : bench_.view;
    if (const std::optional<Selection> selected = bench_.selected();
        selected && !selected->label && !gallery_.isOn() && !still_.isOpen()) {
        view.inspection.outlined = selected->owner;
        if (selected->isPart())
            view.inspection.outlinedParts =
                uvec2(selected->part, bench_.selectedObject()->model->parts[selected->part].end) + 1U;
        if (!bench_.moreParts.empty()) view.inspection.alsoOutlined = flagsOfParts(bench_);
    }
    // The window has another size than the film, in whose pixels intrinsics are given.
    if (scene.camera.intrinsics) scene.camera = plainCamera(scene.camera, scene.film.size());
    view.inspection.typicalDepth = scene.camera.distance();
    const std::string_view held = bench_.widgets.held();
    if (pointer_.hasJustFocused() || held == "aperture" || held == "f-stop" || held == "focus_distance")
        view.inspection.markedDepths = sharpDepths(scene.camera, size.y);

    const bool showsFilm = view.showsFilm || still_.isOpen();
    if (showsFilm || gallery_.isOn())
        scene.camera = showingFilm(scene.camera, gallery_.isOn() ? 1.5F : scene.film.aspect(), area.x / area.y);
    if (showsFilm && !viewport().isShooting()) drawFilmFrame(area, scene.film.aspect());
    if (scene.render.compare) drawComparison(area, scene.render.sampling, *scene.render.compare);
    bench_.viewport->request(std::move(scene), size, view, Pointer::position(area));
}

void Viewer::saveScreenshot() {
    const std::string name = freeFileName(".png");
    bench_.viewport->photograph(name, [this, name] { document_.message = "Saved " + name; });
}

}  // namespace lucida
