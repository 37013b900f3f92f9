#include "viewer/widgets.h"

#include <imgui.h>
#include <imgui_stdlib.h>

namespace lucida {
namespace {

constexpr float labelEms = 10.5F;

void tooltip(std::string_view help) {
    if (help.empty() || !ImGui::IsItemHovered()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(22 * ImGui::GetFontSize());
    ImGui::TextUnformatted(help.data(), help.data() + help.size());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

// "focus_distance" reads "Focus distance". One that is too long for its column gets a line of its own.
void beginRow(std::string_view key, std::string_view help) {
    std::string label(key);
    std::ranges::replace(label, '_', ' ');
    label[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(label[0])));
    const float left = ImGui::GetCursorPosX();
    const float column = labelEms * ImGui::GetFontSize();
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label.c_str());
    tooltip(help);
    if (ImGui::GetItemRectSize().x < column - ImGui::GetStyle().ItemInnerSpacing.x) ImGui::SameLine();
    ImGui::SetCursorPosX(left + column);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    ImGui::PushID(key.data(), key.data() + key.size());
}

bool selectable(std::string_view text, bool selected) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));  // names may repeat; places do not
    const bool clicked = ImGui::Selectable("##item", selected);
    ImGui::PopID();
    ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), text.data(),
                                        text.data() + text.size());
    return clicked;
}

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
    const bool changed = s.max > s.min
                             ? ImGui::SliderInt("##value", &value, static_cast<int>(s.min), static_cast<int>(s.max))
                             : ImGui::InputInt("##value", &value, 0);
    if (changed) value = clamped(value, field.range);
}

void edit(const Field& field, float& value) {
    const Slider s = sliderOf(field);
    const char* format = s.min >= 1 && s.max >= 1e4 ? "%.0f" : "%.4g";
    const bool changed = s.max > s.min ? ImGui::SliderFloat("##value", &value, s.min, s.max, format,
                                                            s.logarithmic ? ImGuiSliderFlags_Logarithmic : 0)
                                       : ImGui::DragFloat("##value", &value, dragSpeed(std::abs(value)), 0, 0, format);
    if (changed) value = clamped(value, field.range);
}

void edit(const Field& field, vec3& value) {
    const float speed = field.slider.max > 0 ? field.slider.max / 400 : dragSpeed(glm::length(value));
    if (!ImGui::DragFloat3("##value", &value.x, speed, 0, 0, "%.3g", ImGuiSliderFlags_NoRoundToFormat)) return;
    for (int i = 0; i < 3; ++i) value[i] = clamped(value[i], field.range);
}

// The numbers are linear. The swatch and its picker show the hue as a screen would.
void edit(const Field& field, Color& value) {
    const float brightness = std::max(maxComponent(value), 1.0F);
    vec3 shown = value / brightness;
    for (int i = 0; i < 3; ++i) shown[i] = srgbFromLinear(shown[i]);
    if (ImGui::ColorEdit3("##swatch", &shown.x, ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip)) {
        value = brightness * linearFromSrgb(glm::clamp(shown, 0.0F, 1.0F));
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

template <class T>
T firstValue(const Field& field) {
    if constexpr (std::is_same_v<T, ColorTriple>) {
        return {Color(1, 0, 0), Color(0, 1, 0), Color(0, 0, 1)};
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

void Widgets::field(const Field& field) {
    const auto visit = [&]<class T>(T* value) {
        if constexpr (std::is_enum_v<T>) {
            auto index = static_cast<size_t>(*value);
            if (choice(field.key, index, namesOf<T>, field.help)) *value = static_cast<T>(index);
        } else {
            beginRow(field.key, field.help);
            edit(field, *value);
            remember(field.key);
            ImGui::PopID();
        }
    };
    std::visit(visit, field.value);
}

void Widgets::fields(const Fields& fields) {
    for (const Field& each : fields) field(each);
}

bool Widgets::choice(std::string_view key, size_t& index, std::span<const std::string_view> names,
                     std::string_view help) {
    beginRow(key, help);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const ImVec4 clip(corner.x, corner.y, corner.x + ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight(),
                      corner.y + ImGui::GetFrameHeight());
    const size_t before = index;
    if (ImGui::BeginCombo("##value", "", ImGuiComboFlags_HeightLarge)) {
        for (size_t i = 0; i < names.size(); ++i) {
            if (selectable(names[i], i == before)) index = i;
            remember(names[i]);
        }
        ImGui::EndCombo();
    } else {
        remember(key);
    }
    if (const std::string_view shown = index < names.size() ? names[index] : ""; !shown.empty()) {
        ImGui::GetWindowDrawList()->AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y},
                                            ImGui::GetColorU32(ImGuiCol_Text), shown.data(),
                                            shown.data() + shown.size(), 0, &clip);
    }
    ImGui::PopID();
    return index != before;
}

bool Widgets::button(const char* label) {
    const bool pressed = ImGui::Button(label);
    remember(label);
    return pressed;
}

bool Widgets::listItem(const std::string& text, bool selected) {
    const bool clicked = selectable(text, selected);
    remember(text);
    return clicked;
}

// Not ImGui's tabs: they miss a click that comes in the same frame as the pointer, as it does when frames are slow.
void Widgets::tabs(std::span<const std::string_view> names, size_t& index) {
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float width = (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(names.size()) - gap;
    for (size_t i = 0; i < names.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, gap);
        ImGui::PushStyleColor(ImGuiCol_Button,
                              ImGui::GetStyleColorVec4(i == index ? ImGuiCol_Header : ImGuiCol_FrameBg));
        if (ImGui::Button(std::string(names[i]).c_str(), {width, 0})) index = i;
        ImGui::PopStyleColor();
        remember(names[i]);
    }
    ImGui::Spacing();
}

void Widgets::remember(std::string_view name) {
    if (!ImGui::IsItemVisible()) return;
    const ImVec2 min = ImGui::GetItemRectMin();
    const ImVec2 max = ImGui::GetItemRectMax();
    areas_[std::string(name)] = {{min.x, min.y}, {max.x, max.y}};
}

std::optional<Widgets::Area> Widgets::find(const std::string& name) const {
    const auto found = areas_.find(name);
    return found == areas_.end() ? std::nullopt : std::optional(found->second);
}

void showText(std::string_view text) {
    ImGui::PushTextWrapPos();
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopTextWrapPos();
}

void showHeading(std::string_view text) {
    ImGui::Spacing();
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    showText(text);
    ImGui::PopStyleColor();
    ImGui::Separator();
}

void setSlider(Fields& fields, std::string_view key, Slider slider) {
    if (const auto found = std::ranges::find(fields, key, &Field::key); found != fields.end()) found->slider = slider;
}

void removeField(Fields& fields, std::string_view key) {
    std::erase_if(fields, [&](const Field& field) { return field.key == key; });
}

}  // namespace lucida
