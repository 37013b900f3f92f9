#pragma once

#include <map>
#include <span>

#include "scene/fields.h"

struct ImDrawList;

namespace lucida {

// The panel's controls. Each is a row: a label, and an editor that changes the value in place.
// Text that comes from the user is never taken for a format or for an ImGui label.
class Widgets {
public:
    struct Area {
        vec2 min{0};
        vec2 max{0};
    };

    struct Entry {
        std::string text;
        bool isDim = false;
    };

    void beginFrame();

    void field(const Field& field);
    void fields(const Fields& fields);
    // Returns whether `index` was changed.
    bool choice(std::string_view key, size_t& index, std::span<const std::string_view> names, std::string_view help,
                std::string_view caption = {});
    bool button(const char* label);
    bool listItem(const std::string& text, bool selected);
    void textBox(const char* hint, std::string& text);
    // A texture of 0 is an empty square.
    bool tile(const std::string& name, unsigned int texture, float side);
    bool imageItem(const std::string& text, std::string_view note, unsigned int texture, bool selected);
    void searchableList(const std::vector<Entry>& entries, std::optional<size_t>& selected, std::string& search);
    bool beginMenu(const char* label);
    bool menuItem(const char* label, const char* shortcut = "", bool isEnabled = true);
    void tabs(std::span<const std::string_view> names, size_t& index);

    // The key of the field that is being dragged, if any.
    std::string_view held() const { return held_; }

    // Notes where the last ImGui item lies.
    void remember(std::string_view name);
    void remember(std::string_view name, Area area) { areas_[std::string(name)] = area; }
    // Where the control with this key or label was drawn in the last frame, for driving the window from outside.
    std::optional<Area> find(const std::string& name) const;

private:
    std::map<std::string, Area> areas_;
    std::string_view held_;
    std::optional<size_t> listed_;  // the selection that the list last showed
};

// The field's own caption if it has one, and else the words of its key.
std::string captionOf(std::string_view key, std::string_view caption);

// A framed child window.
void beginList(const char* id, float rows);
void showImage(ImDrawList& pen, unsigned int texture, vec2 corner, float side);
bool closeMenus();  // returns whether one was open

void showText(std::string_view text);  // wrapped
void showNote(std::string_view text);  // and dim
void showHeading(std::string_view text);

// Changes the slider of one of the fields, for a range that depends on the scene.
void setSlider(Fields& fields, std::string_view key, Slider slider);
Fields only(Fields fields, std::initializer_list<std::string_view> keys);
Fields without(Fields fields, std::initializer_list<std::string_view> keys);

}  // namespace lucida
