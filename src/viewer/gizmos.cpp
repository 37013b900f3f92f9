#include "viewer/gizmos.h"

#include "edit/studio.h"

#include <imgui.h>
#include <glm/gtc/quaternion.hpp>

namespace lucida {
namespace {

constexpr vec3 amber(0.95F, 0.65F, 0.24F);
constexpr vec3 pale(0.85F);
constexpr mat3 axisColors(0.93F, 0.33F, 0.33F, 0.45F, 0.8F, 0.3F, 0.33F, 0.55F, 0.98F);

// Counter-clockwise, as it is seen.
float radiansOf(Handles::Drag drag, vec2 center) {
    const vec2 a = drag.from - center;
    const vec2 b = drag.to - center;
    return std::atan2(a.y * b.x - a.x * b.y, glm::dot(a, b));
}

float growthOf(Handles::Drag drag, vec2 center) {
    return std::max(glm::distance(drag.to, center), 4.0F) / std::max(glm::distance(drag.from, center), 4.0F);
}

std::vector<vec2> arcAround(const Sight& sight, const Point& center, vec3 x, vec3 y, vec2 turns, int steps) {
    std::vector<vec2> points;
    for (int i = 0; i <= steps; ++i) {
        const float angle = 2 * pi * std::lerp(turns.x, turns.y, static_cast<float>(i) / static_cast<float>(steps));
        points.push_back(sight.project(center + (std::cos(angle) * x + std::sin(angle) * y)));
    }
    return points;
}

std::vector<vec2> rectangleAround(const Sight& sight, const Point& center, vec3 width, vec3 height) {
    return arcAround(sight, center, (width + height) / 2.0F, (height - width) / 2.0F, {0, 1}, 4);
}

// What is out of the picture is shown at its edge.
vec2 keptInside(vec2 position, vec2 size) {
    const vec2 reach = glm::abs(position - size / 2.0F) / glm::max(size / 2.0F - ImGui::GetFontSize(), 1.0F);
    return size / 2.0F + (position - size / 2.0F) / std::max({reach.x, reach.y, 1.0F});
}

}  // namespace

void Gizmos::draw(bool isEnabled) {
    handles_.beginFrame(isEnabled && !bench_.tool);
    if (!isEnabled || (bench_.tab != Tab::Objects && bench_.tab != Tab::Studio)) return;
    Scene& scene = bench_.scene();
    if (Object* object = bench_.selectedObject(); object != nullptr && bench_.tab == Tab::Objects && !bench_.tool) {
        const Selection selection = *bench_.selected();
        selection.label ? drawLabel(selection.owner, object->labels[*selection.label]) : drawTransform(selection);
    }
    constexpr size_t mostShown = 32;  // beyond these, only the selected one
    for (size_t i = 0; i < scene.lights.size(); ++i) {
        Light& light = scene.lights[i];
        if (light.type != LightType::Sun && !light.hidden && (i < mostShown || &light == bench_.selectedLight()))
            drawLight(scene.objects.size() + i, light);
    }
}

void Gizmos::drawTransform(const Selection& selection) {
    const Sight& sight = bench_.sight;
    if (!handles_.isHeld() && (pivotOf_.first != selection || pivotOf_.second != *bench_.selectedObject())) {
        pivotOf_ = {selection, *bench_.selectedObject()};
        const Extent bounds = roughBounds(bench_.scene(), selection);
        pivot_ = bounds.empty() ? bench_.selectedObject()->translate : bounds.center();
    }
    const float depth = sight.depthOf(pivot_);
    if (!(depth > 0)) return;
    const vec2 center = sight.project(pivot_);
    Nudge nudge{pivot_};
    if (const auto drag = handles_.dot("move", center, pale)) nudge.shift = sight.shiftOf(drag->to - drag->from, depth);
    const std::array<vec2, 2> stalk{center, center + ImGui::GetFontSize() * vec2(-4.5F)};
    Handles::outline(stalk, pale, 0.04F);
    if (const auto drag = handles_.dot("resize", stalk[1], amber)) nudge.growth = growthOf(*drag, center);
    for (int axis = 0; axis < 3; ++axis) drawAxis(axis, nudge);
    if (nudge.shift == vec3(0) && nudge.turn == vec3(0) && nudge.growth == 1) return;
    apply(nudge, bench_.scene(), selection);
    pivot_ += nudge.shift;
    pivotOf_ = {};
}

// Its arrow, and a quarter of the ring round it.
void Gizmos::drawAxis(int index, Nudge& nudge) {
    const Sight& sight = bench_.sight;
    const float em = ImGui::GetFontSize();
    const mat3 axes(6 * em * sight.unitAt(sight.depthOf(pivot_)));
    const vec2 center = sight.project(pivot_);
    const vec2 seen = sight.project(pivot_ + axes[index]) - center;
    const std::string name(1, "xyz"[index]);
    if (glm::length(seen) > em) {
        if (const auto drag =
                handles_.line("move " + name, std::array{center + 0.2F * seen, center + seen}, axisColors[index], true))
            nudge.shift = axes[index] * glm::dot(drag->to - drag->from, seen) / glm::dot(seen, seen);
    }
    const float facing = -sight.towards(pivot_)[index];
    if (std::abs(facing) < 0.1F) return;
    const auto arc =
        arcAround(sight, pivot_, 0.7F * axes[(index + 1) % 3], 0.7F * axes[(index + 2) % 3], {0.035F, 0.215F}, 12);
    if (const auto drag = handles_.line("turn " + name, arc, axisColors[index]))
        nudge.turn[index] = glm::sign(facing) * radiansOf(*drag, center);
}

// The label follows the surface under the pointer. Only its latest position is asked about, so that slow frames leave
// no backlog.
void Gizmos::dragLabel(vec2 position) {
    bench_.findSpot(position, [this, dragged = bench_.selected()](const std::optional<Spot>& spot) {
        if (!spot || bench_.selected() != dragged || spot->of.owner != dragged->owner) return;
        Object& object = *bench_.selectedObject();
        moveLabel(object.labels[*dragged->label], object, *spot);
    });
}

void Gizmos::drawLabel(size_t owner, Label& label) {
    const Sight& sight = bench_.sight;
    const Object& object = bench_.scene().objects[owner];
    const mat3 axes = mat3(object.worldFromFrame()) * label.axes();
    const Point middle = label.position.transformed(object.worldFromFrame());
    const std::vector<vec2> frame = rectangleAround(sight, middle, axes[0] * label.size().x, axes[1] * label.size().y);
    const vec2 center = sight.project(middle);
    Handles::outline(frame, amber);
    if (const auto drag = handles_.dot("move label", center, pale); drag && drag->to != drag->from) {
        labelTarget_ = drag->to;
    }
    if (labelTarget_ && !bench_.viewport->hasQuestionsPending()) dragLabel(*std::exchange(labelTarget_, std::nullopt));
    if (const auto drag = handles_.dot("resize label", frame[3], amber)) label.width *= growthOf(*drag, center);
    const vec2 top = (frame[0] + frame[1]) / 2.0F;
    if (label.projection == LabelProjection::Cylindrical || top == center) return;
    const std::array<vec2, 2> stalk{top, top + 1.8F * ImGui::GetFontSize() * glm::normalize(top - center)};
    Handles::outline(stalk, amber);
    if (const auto drag = handles_.dot("turn label", stalk[1], axisColors[1]); drag && drag->to != drag->from)
        label.up = glm::angleAxis(radiansOf(*drag, center), label.axes()[2]) * label.axes()[1];
}

void Gizmos::drawLight(size_t owner, Light& light) {
    const Sight& sight = bench_.sight;
    const bool isSelected = &light == bench_.selectedLight();
    const vec3 color = isSelected ? amber : pale;
    const vec2 place = keptInside(sight.project(light.position), sight.size);
    if (light.type == LightType::Area && sight.depthOf(light.position) > glm::length(vec2(light.size))) {
        const mat3 axes = axesLookingAlong(light.aim(), light.up);
        const vec3 width = axes[0] * light.size.x;
        const vec3 height = axes[1] * light.size.y;
        Handles::outline(light.shape == AreaLightShape::Disc
                             ? arcAround(sight, light.position, width / 2.0F, height / 2.0F, {0, 1}, 32)
                             : rectangleAround(sight, light.position, width, height),
                         color);
    }
    const auto follow = [&](const char* what, vec2 at, Point& point) {
        const auto drag = handles_.dot(fmt::format("{} {}", what, owner - bench_.scene().objects.size()), at, color);
        if (!drag) return;
        point += sight.shiftOf(drag->to - drag->from, std::max(sight.depthOf(point), sight.camera.distance() / 2));
        bench_.select(owner);
    };
    if (light.target && isSelected) {
        const vec2 target = keptInside(sight.project(*light.target), sight.size);
        Handles::outline(std::array{place, target}, color, 0.04F);
        follow("target", target, *light.target);
    }
    follow("light", place, light.position);
}

}  // namespace lucida
