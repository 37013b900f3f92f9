#include "viewer/editors.h"

#include <imgui.h>
#include <imgui_stdlib.h>
#include <functional>

namespace lucida {
namespace {

template <class Number>
Number clamped(Number value, Range range) {
    return static_cast<Number>(
        std::clamp<double>(std::isnan(static_cast<double>(value)) ? 0 : value, range.min, range.max));
}

Slider sliderOf(const Field& field) {
    if (field.slider.max > field.slider.min || field.range.max > 1000) return field.slider;
    return {static_cast<float>(field.range.min), static_cast<float>(field.range.max)};
}

float dragSpeed(float magnitude) {
    return 0.005F * std::max(magnitude, 0.2F);
}

std::string formatOf(const Field& field, std::string number) {
    return number += field.unit;
}

// A bar that fills from the left, since a knob would lie under the digits.
bool showSlider(float value, Slider slider, const std::function<bool()>& draw) {
    const auto warped = [&](float x) {
        return slider.logarithmic ? std::log(std::max(x, slider.min > 0 ? slider.min : 1e-4F)) : x;
    };
    const float share =
        std::clamp((warped(value) - warped(slider.min)) / (warped(slider.max) - warped(slider.min)), 0.0F, 1.0F);
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const ImVec2 to(from.x + ImGui::CalcItemWidth(), from.y + ImGui::GetFrameHeight());
    ImDrawList& pen = *ImGui::GetWindowDrawList();
    pen.AddRectFilled(from, to, ImGui::GetColorU32(ImGuiCol_FrameBg), ImGui::GetStyle().FrameRounding);
    if (share > 0 && std::isfinite(value))
        pen.AddRectFilled(from, {std::lerp(from.x, to.x, share), to.y}, ImGui::GetColorU32(ImGuiCol_Header),
                          ImGui::GetStyle().FrameRounding);
    for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive})
        ImGui::PushStyleColor(part, 0);
    for (const ImGuiCol part : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
        ImGui::PushStyleColor(part, IM_COL32(255, 255, 255, 20));
    const bool changed = draw();
    ImGui::PopStyleColor(5);
    return changed;
}

// No lens is faster than f/0.7, but a scene that is not in metres may need one.
std::string numberFormat(const Field& field, float value) {
    if (field.key == "f-stop") return std::isinf(value) ? "pinhole" : value < 0.7F ? "wider than any lens" : "f/%.3g";
    return formatOf(field, value >= 1e4F ? "%.0f" : "%.4g");
}

void edit(const Field& /*field*/, bool& value) {
    ImGui::Checkbox("##value", &value);
}
void edit(const Field& /*field*/, std::string& value) {
    ImGui::InputText("##value", &value);
}
void edit(const Field& /*field*/, uint& value) {
    ImGui::DragScalar("##value", ImGuiDataType_U32, &value, 0.1F);
}

void edit(const Field& field, int& value) {
    const Slider s = sliderOf(field);
    const bool changed =
        s.max > s.min
            ? showSlider(
                  static_cast<float>(value), s,
                  [&] { return ImGui::SliderInt("##value", &value, static_cast<int>(s.min), static_cast<int>(s.max)); })
            : ImGui::InputInt("##value", &value, 0);
    if (changed) value = clamped(value, field.range);
}

void edit(const Field& field, float& value) {
    const Slider s = sliderOf(field);
    const std::string format = numberFormat(field, value);
    const int flags = s.logarithmic ? ImGuiSliderFlags_Logarithmic : 0;
    const bool changed =
        s.max > s.min
            ? showSlider(value, s,
                         [&] { return ImGui::SliderFloat("##value", &value, s.min, s.max, format.c_str(), flags); })
            : ImGui::DragFloat("##value", &value, dragSpeed(std::abs(value)), 0, 0, format.c_str());
    if (changed) value = clamped(value, field.range);
}

void edit(const Field& field, vec3& value) {
    const float speed = field.slider.max > 0 ? field.slider.max / 400 : dragSpeed(glm::length(value));
    if (!ImGui::DragFloat3("##value", &value.x, speed, 0, 0, formatOf(field, "%.3g").c_str(),
                           ImGuiSliderFlags_NoRoundToFormat))
        return;
    for (int i = 0; i < 3; ++i) value[i] = clamped(value[i], field.range);
}

void edit(const Field& field, Pair& value) {
    if (!ImGui::DragFloat2("##value", &value.x, dragSpeed(glm::length(vec2(value))), 0, 0, "%.3g",
                           ImGuiSliderFlags_NoRoundToFormat))
        return;
    for (int i = 0; i < 2; ++i) value[i] = clamped(value[i], field.range);
}

void edit(const Field& field, Point& value) {
    glm::dvec3 place = value;
    const bool isFar = glm::length(place) >= Point::nearby;
    const float speed = field.slider.max > 0 ? field.slider.max / 400 : dragSpeed(isFar ? 1 : glm::length(vec3(place)));
    if (ImGui::DragScalarN("##value", ImGuiDataType_Double, &place.x, 3, speed, nullptr, nullptr,
                           isFar ? "%.2f" : "%.3g", ImGuiSliderFlags_NoRoundToFormat))
        value = {clamped(place.x, field.range), clamped(place.y, field.range), clamped(place.z, field.range)};
}

// The numbers are linear. The swatch and its picker show the hue as a screen would.
void edit(const Field& field, Color& value) {
    float& brightness = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("brightness"), 0);
    const bool isPicking = brightness > 0 && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId);
    if (!isPicking) brightness = std::max(maxComponent(value), 1.0F);  // or else each frame would dim it further
    const float scale = brightness;
    vec3 shown = value / scale;
    for (int i = 0; i < 3; ++i) shown[i] = srgbFromLinear(shown[i]);
    if (ImGui::ColorEdit3("##swatch", &shown.x, ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip)) {
        value = scale * linearFromSrgb(glm::clamp(shown, 0.0F, 1.0F));
    }
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    edit(field, static_cast<vec3&>(value));
}

template <class Vector>
void edit(const Field& field, std::array<Vector, 3>& corners) {
    ImGui::BeginGroup();
    for (Vector& corner : corners) {
        ImGui::PushID(static_cast<int>(&corner - corners.data()));
        ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
        edit(field, corner);
        ImGui::PopID();
    }
    ImGui::EndGroup();
}

template <size_t Count>
void edit(const Field& /*field*/, std::array<float, Count>& numbers) {
    ImGui::InputScalarN("##value", ImGuiDataType_Float, numbers.data(), Count, nullptr, nullptr, "%.5g");
}

template <class T>
T firstValue(const Field& field) {
    if constexpr (std::is_same_v<T, ColorTriple>) {
        return {Color(1, 0, 0), Color(0, 1, 0), Color(0, 0, 1)};
    } else if constexpr (std::is_same_v<T, Color>) {
        return Color(0.5F);
    } else if constexpr (std::is_class_v<T>) {
        return {};
    } else {
        return static_cast<T>(std::sqrt(field.slider.min * field.slider.max));
    }
}

template <class T>
void edit(const Field& field, std::optional<T>& value) {
    bool isSet = value.has_value();
    if (ImGui::Checkbox("##set", &isSet)) value = isSet ? std::optional(firstValue<T>(field)) : std::nullopt;
    if (!value) return;
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    edit(field, *value);
}

}  // namespace

void editValue(const Field& field) {
    std::visit(
        [&]<class T>(T* value) {
            // Lists of names and the mix have controls of their own.
            if constexpr (!Choice<T> && !std::is_same_v<T, NameList> && !std::is_same_v<T, Mix>) edit(field, *value);
        },
        field.value);
}

}  // namespace lucida
