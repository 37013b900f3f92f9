#include "viewer/pointer.h"

#include <imgui.h>

#include "edit/orbit.h"

namespace lucida {
namespace {

constexpr float clickRadius = 3;  // pixels that the pointer may stray before a click becomes a drag

bool isDragging(int button) {
    return ImGui::IsMouseDragging(button, clickRadius);
}

bool hasClicked() {
    const ImVec2 strayed = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, clickRadius);
    return ImGui::IsMouseReleased(ImGuiMouseButton_Left) && strayed.x == 0 && strayed.y == 0;
}

}  // namespace

std::optional<vec2> Pointer::position(vec2 size) {
    const ImGuiIO& io = ImGui::GetIO();
    const vec2 position = vec2(io.MousePos.x, io.MousePos.y) / size;
    return !io.WantCaptureMouse && position == glm::clamp(position, 0.0F, 1.0F) ? std::optional(position)
                                                                                : std::nullopt;
}

bool Pointer::isInGesture() const {
    return ImGui::GetTime() - movedAt_ < 0.3;
}

bool Pointer::hasJustFocused() const {
    return ImGui::GetTime() - focusedAt_ < 0.8;
}

void Pointer::act(const Window::Input& input, bool isFree) {
    const ImGuiIO& io = ImGui::GetIO();
    const vec2 size = bench_.sight.size;
    Camera& camera = bench_.scene().camera;
    if (input.flight != vec3(0) && !io.WantTextInput) {
        const vec3 step = input.flight * std::min(io.DeltaTime, 0.1F) * (io.KeyShift ? 1.5F : 0.5F);
        camera = bench_.walks ? walked(camera, 3.0F * step) : flown(camera, step);
        movedAt_ = ImGui::GetTime();
    }
    if (io.WantCaptureMouse) return;
    if (io.MouseWheel != 0) {
        camera = bench_.walks ? walked(camera, {0, 0, 0.25F * io.MouseWheel}) : dollied(camera, io.MouseWheel);
        movedAt_ = ImGui::GetTime();
    }
    if (!isFree) return;
    const vec2 drag = vec2(io.MouseDelta.x, io.MouseDelta.y) / size.y;
    const std::optional<vec2> pointed = position(size);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
        grab_.reset();
        isExtending_ = input.shiftClicked;
        if (input.shiftClicked && pointed) grabAt(*pointed);
    }
    const vec2 leftDrag = isDragging(ImGuiMouseButton_Left) ? drag : vec2(0);
    if (grab_) grab_->drag += leftDrag;
    if (!grab_) camera = bench_.walks ? lookedAround(camera, leftDrag) : orbited(camera, leftDrag);
    if (grab_ && grab_->depth && grab_->drag != vec2(0)) dragSelection(std::exchange(grab_->drag, vec2(0)));
    if (isDragging(ImGuiMouseButton_Right) || isDragging(ImGuiMouseButton_Middle)) camera = panned(camera, drag);
    if (hasClicked() && pointed) click(*pointed, input.controlClicked);
}

// Until it is known what was grabbed, the drag is saved up. If it was the sky, the rest of the drag orbits.
void Pointer::grabAt(vec2 position) {
    grab_ = Grab();
    bench_.viewport->pick(position, [this](std::optional<Pick> pick) {
        if (!pick) return grab_.reset();
        if (grab_) std::tie(grab_->depth, grab_->owner) = std::tie(pick->depth, pick->owner);
    });
}

// The point that was grabbed follows the pointer.
void Pointer::dragSelection(vec2 drag) {
    const Camera& camera = bench_.scene().camera;
    const float scale = camera.projection == Projection::Perspective ? *grab_->depth / camera.distance() : 1;
    bench_.select(grab_->owner);
    if (bench_.selected())
        move(bench_.scene(), bench_.selected()->owner, scale * (camera.target - panned(camera, drag).target));
}

void Pointer::click(vec2 position, bool focuses) {
    if (!focuses)
        return bench_.findSpot(position * bench_.sight.size, [this](const std::optional<Spot>& spot) { select(spot); });
    bench_.viewport->pick(position, [this](std::optional<Pick> pick) {
        if (!pick) return;
        bench_.scene().camera.focusDistance = pick->depth;
        focusedAt_ = ImGui::GetTime();
    });
}

// Shows the material that was clicked, unless objects are being arranged.
void Pointer::select(const std::optional<Spot>& spot) {
    if (bench_.tool) return spot ? std::exchange(bench_.tool, std::nullopt)->use(*spot) : void();
    if (spot && isExtending_) return bench_.extendSelection(spot->of);
    bench_.select(spot ? std::optional(spot->of) : std::nullopt);
    if (spot && bench_.tab != Tab::Objects) bench_.tab = bench_.material.name.empty() ? Tab::Objects : Tab::Materials;
}

}  // namespace lucida
