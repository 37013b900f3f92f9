#include "viewer/widgets.h"

#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>
#include <bit>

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

// A caption that is too long for its column gets a line of its own.
void beginRow(std::string_view key, std::string_view caption, std::string_view help) {
    const std::string label = captionOf(key, caption);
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

std::string captionOf(std::string_view key, std::string_view caption) {
    if (!caption.empty()) return std::string(caption);
    std::string words(key);
    std::ranges::replace(words, '_', ' ');
    words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
    return words;
}

void Widgets::beginFrame() {
    areas_.clear();
    held_ = {};
}

void Widgets::field(const Field& field) {
    const auto visit = [&]<class T>(T* value) {
        if constexpr (std::is_enum_v<T>) {
            auto index = static_cast<size_t>(*value);
            if (choice(field.key, index, namesOf<T>, field.help, field.caption)) *value = static_cast<T>(index);
        } else if constexpr (Choice<T>) {
            using Enum = typename T::value_type;
            std::vector<std::string_view> names{std::is_same_v<Enum, MapProjection> ? "automatic" : "off"};
            names.insert(names.end(), namesOf<Enum>.begin(), namesOf<Enum>.end());
            size_t index = *value ? static_cast<size_t>(**value) + 1 : 0;
            if (choice(field.key, index, names, field.help, field.caption))
                *value = index == 0 ? T() : static_cast<Enum>(index - 1);
        } else {
            beginRow(field.key, field.caption, field.help);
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
                     std::string_view help, std::string_view caption) {
    beginRow(key, caption, help);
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

void Widgets::textBox(const char* hint, std::string& text) {
    ImGui::PushID(hint);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    ImGui::InputTextWithHint("##text", hint, &text);
    remember(hint);
    ImGui::PopID();
}

bool Widgets::tile(const std::string& name, unsigned int texture, float side) {
    const ImVec2 from = ImGui::GetCursorScreenPos();
    ImGui::PushID(name.c_str());
    const bool isClicked = ImGui::InvisibleButton("##tile", {side, side + ImGui::GetTextLineHeightWithSpacing()});
    ImGui::PopID();
    remember(name);
    ImDrawList& pen = *ImGui::GetWindowDrawList();
    showImage(pen, texture, {from.x, from.y}, side);
    const ImVec4 clip(from.x, from.y, from.x + side, ImGui::GetItemRectMax().y);
    pen.AddText(nullptr, 0.86F * ImGui::GetFontSize(), {from.x, from.y + side + ImGui::GetStyle().ItemInnerSpacing.y},
                ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_CheckMark : ImGuiCol_Text), name.c_str(), nullptr,
                0, &clip);
    if (!ImGui::IsItemActive()) tooltip(name);
    return isClicked;
}

bool Widgets::imageItem(const std::string& text, std::string_view note, unsigned int texture, bool selected) {
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float em = ImGui::GetFontSize();
    const float side = (texture != 0 ? 3 : 1.4F) * em;
    ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
    const bool isClicked = ImGui::Selectable("##item", selected, 0, {0, side});
    ImGui::PopID();
    remember(text);
    ImDrawList& pen = *ImGui::GetWindowDrawList();
    showImage(pen, texture, {from.x, from.y}, side);
    const ImVec2 corner(from.x + side + em / 2, from.y + (texture != 0 ? 0.4F : 0.2F) * em);
    pen.AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), text.c_str());
    if (!note.empty())
        pen.AddText({corner.x, corner.y + 1.2F * em}, ImGui::GetColorU32(ImGuiCol_TextDisabled), note.data(),
                    note.data() + note.size());
    return isClicked;
}

void Widgets::searchableList(const std::vector<Entry>& entries, std::optional<size_t>& selected, std::string& search) {
    textBox("Search", search);
    const std::string wanted = lowercase(search);
    std::vector<size_t> found;
    for (size_t i = 0; i < entries.size(); ++i) {
        if (wanted.empty() || lowercase(entries[i].text).find(wanted) != std::string::npos) found.push_back(i);
    }
    const float line = ImGui::GetTextLineHeightWithSpacing();
    const auto rows = static_cast<float>(std::clamp<size_t>(entries.size(), 2, 5));
    beginList("List", rows);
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
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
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
    ImGui::PopStyleVar();
    ImGui::Spacing();
}

void Widgets::remember(std::string_view name) {
    if (!ImGui::IsItemVisible()) return;
    const ImVec2 min = ImGui::GetItemRectMin();
    const ImVec2 max = ImGui::GetItemRectMax();
    remember(name, {{min.x, min.y}, {max.x, max.y}});
}

std::optional<Widgets::Area> Widgets::find(const std::string& name) const {
    const auto found = areas_.find(name);
    return found == areas_.end() ? std::nullopt : std::optional(found->second);
}

void beginList(const char* id, float rows) {
    const float gap = ImGui::GetStyle().ItemSpacing.y;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ImGui::GetStyle().FramePadding.x, gap});
    ImGui::BeginChild(id, {0, rows * ImGui::GetTextLineHeightWithSpacing() + gap}, true);
    ImGui::PopStyleVar();
}

void showImage(ImDrawList& pen, unsigned int texture, vec2 corner, float side) {
    const ImVec2 from(corner.x, corner.y);
    const ImVec2 to(corner.x + side, corner.y + side);
    const float rounding = ImGui::GetStyle().FrameRounding;
    pen.AddRectFilled(from, to, ImGui::GetColorU32(texture != 0 ? ImGuiCol_ButtonHovered : ImGuiCol_FrameBg), rounding);
    if (texture != 0)
        pen.AddImageRounded(std::bit_cast<ImTextureID>(std::uintptr_t{texture}), from, to, {0, 0}, {1, 1},
                            IM_COL32_WHITE, rounding);
}

bool closeMenus() {
    if (!ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return false;
    ImGui::ClosePopupToLevel(0, true);
    return true;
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
