#pragma once

#include <map>
#include <span>

#include "scene/fields.h"

namespace lucida {

// The panel's controls. Each is a row: a label, and an editor that changes the value in place.
// Text that comes from the user is never taken for a format or for an ImGui label.
class Widgets {
public:
    struct Area {
        vec2 min{0};
        vec2 max{0};
    };

    void beginFrame() { areas_.clear(); }

    void field(const Field& field);
    void fields(const Fields& fields);
    // Returns whether `index` was changed.
    bool choice(std::string_view key, size_t& index, std::span<const std::string_view> names, std::string_view help);
    bool button(const char* label);
    bool listItem(const std::string& text, bool selected);
    void tabs(std::span<const std::string_view> names, size_t& index);

    // Notes where the last ImGui item lies.
    void remember(std::string_view name);
    // Where the control with this key or label was drawn in the last frame, for driving the window from outside.
    std::optional<Area> find(const std::string& name) const;

private:
    std::map<std::string, Area> areas_;
};

void showText(std::string_view text);  // wrapped
void showHeading(std::string_view text);

// Changes the slider of one of the fields, for a range that depends on the scene.
void setSlider(Fields& fields, std::string_view key, Slider slider);
void removeField(Fields& fields, std::string_view key);

}  // namespace lucida
