#include "viewer/widgets.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/text.h"
#include "viewer/editors.h"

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

}  // namespace

void Widgets::beginFrame() {
    areas_.clear();
    held_ = {};
}

void Widgets::field(const Field& field) {
    const auto visit = [&]<class T>(T* value) {
        if constexpr (std::is_enum_v<T>) {
            auto index = static_cast<size_t>(*value);
            if (choice(field.key, index, namesOf<T>, field.help)) *value = static_cast<T>(index);
        } else if constexpr (Choice<T>) {
            using Enum = typename T::value_type;
            std::vector<std::string_view> names{"off"};
            names.insert(names.end(), namesOf<Enum>.begin(), namesOf<Enum>.end());
            size_t index = *value ? static_cast<size_t>(**value) + 1 : 0;
            if (choice(field.key, index, names, field.help)) *value = index == 0 ? T() : static_cast<Enum>(index - 1);
        } else {
            beginRow(field.key, field.help);
            editValue(field);
            if (ImGui::IsItemActive()) held_ = field.key;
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
    if (const std::string_view shown = index < names.size() ? names[index] : "Choose"; !shown.empty()) {
        const ImU32 color = ImGui::GetColorU32(index < names.size() ? ImGuiCol_Text : ImGuiCol_TextDisabled);
        ImGui::GetWindowDrawList()->AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y}, color,
                                            shown.data(), shown.data() + shown.size(), 0, &clip);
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

void Widgets::searchableList(const std::vector<Entry>& entries, std::optional<size_t>& selected, std::string& search) {
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    ImGui::InputTextWithHint("##search", "Search", &search);
    remember("Search");
    const std::string wanted = lowercase(search);
    std::vector<size_t> found;
    for (size_t i = 0; i < entries.size(); ++i) {
        if (wanted.empty() || lowercase(entries[i].text).find(wanted) != std::string::npos) found.push_back(i);
    }
    const float line = ImGui::GetTextLineHeightWithSpacing();
    const auto rows = static_cast<float>(std::clamp<size_t>(entries.size(), 2, 6));
    const float gap = ImGui::GetStyle().ItemSpacing.y;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ImGui::GetStyle().FramePadding.x, gap});
    ImGui::BeginChild("List", {0, rows * line + gap}, true);
    ImGui::PopStyleVar();
    if (listed_ != selected)  // it was chosen in the picture
        ImGui::SetScrollY(line *
                          (static_cast<float>(std::ranges::find(found, selected.value_or(0)) - found.begin()) - 2));
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(found.size())); clipper.Step();) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            const Entry& entry = entries[found[row]];
            ImGui::PushStyleColor(ImGuiCol_Text,
                                  ImGui::GetColorU32(entry.isDim ? ImGuiCol_TextDisabled : ImGuiCol_Text));
            if (listItem(entry.text, found[row] == selected)) selected = found[row];
            ImGui::PopStyleColor();
        }
    }
    listed_ = selected;
    ImGui::EndChild();
}

bool Widgets::beginMenu(const char* label) {
    if (ImGui::BeginMenu(label)) return true;
    remember(label);
    return false;
}

bool Widgets::menuItem(const char* label, const char* shortcut, bool isEnabled) {
    const bool chosen = ImGui::MenuItem(label, shortcut, false, isEnabled);
    remember(label);
    return chosen;
}

// Not ImGui's tabs: they miss a click that comes in the same frame as the pointer, as it does when frames are slow.
void Widgets::tabs(std::span<const std::string_view> names, size_t& index) {
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const auto widthOf = [](std::string_view name) {
        return ImGui::CalcTextSize(name.data(), name.data() + name.size()).x;
    };
    float spare = ImGui::GetContentRegionAvail().x + gap;
    for (const std::string_view name : names) spare -= widthOf(name) + gap;
    spare /= static_cast<float>(names.size());
    for (size_t i = 0; i < names.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, gap);
        ImGui::PushStyleColor(ImGuiCol_Button,
                              ImGui::GetStyleColorVec4(i == index ? ImGuiCol_Header : ImGuiCol_FrameBg));
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                              ImGui::GetStyleColorVec4(i == index ? ImGuiCol_Header : ImGuiCol_ButtonHovered));
        if (ImGui::Button(std::string(names[i]).c_str(), {widthOf(names[i]) + spare, 0})) index = i;
        ImGui::PopStyleColor(2);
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

void showNote(std::string_view text) {
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    showText(text);
    ImGui::PopStyleColor();
}

void showHeading(std::string_view text) {
    ImGui::Spacing();
    showNote(text);
    ImGui::Separator();
}

void setSlider(Fields& fields, std::string_view key, Slider slider) {
    if (const auto found = std::ranges::find(fields, key, &Field::key); found != fields.end()) found->slider = slider;
}

Fields only(Fields fields, std::initializer_list<std::string_view> keys) {
    std::erase_if(fields, [&](const Field& field) { return std::ranges::count(keys, field.key) == 0; });
    return fields;
}

Fields without(Fields fields, std::initializer_list<std::string_view> keys) {
    std::erase_if(fields, [&](const Field& field) { return std::ranges::count(keys, field.key) > 0; });
    return fields;
}

}  // namespace lucida
