#pragma once

#include "edit/content.h"
#include "edit/materials.h"
#include "edit/sight.h"
#include "viewer/document.h"
#include "viewer/material_library.h"
#include "viewer/thumbnails.h"
#include "viewer/viewport.h"
#include "viewer/widgets.h"

#include <set>

namespace lucida {

enum class Tab { Camera, Sky, Objects, Materials, Studio, Render, Inspect };
enum class MaterialPage { Values, Maps, Library };

// What the next click on a surface does, in place of selecting.
struct Tool {
    std::string prompt;
    std::function<void(const Spot&)> use;
};

// What the parts of the viewer share.
struct Workbench {
    Document& document;
    std::optional<Viewport> viewport{std::in_place};
    Widgets widgets;
    Thumbnails thumbnails;
    MaterialLibrary library;
    ViewSettings view;
    Sight sight;  // of the picture as it is shown, in ImGui's units
    Tab tab = Tab::Camera;
    MaterialPage materialPage = MaterialPage::Values;
    std::optional<Selection> selection;  // which an undo may have taken away: ask selected()
    std::set<uint> moreParts;            // that are selected with it, of the same object
    bool walks = false;                  // a drag looks around, in place of orbiting
    std::optional<Tool> tool;
    MaterialName material;
    std::optional<Slot> slot;
    std::set<std::pair<size_t, uint>> openParts;  // with their owners
    std::string look;                             // the one that was last worn or kept
    std::string search;
    std::string partSearch;
    std::string newName;  // for a look, a view or a material of the library

    Scene& scene() { return document.scene; }
    std::optional<Selection> selected() const { return checked(document.scene, selection); }
    Object* selectedObject() { return selected() ? objectOf(scene(), selection->owner) : nullptr; }
    Light* selectedLight() { return selected() ? lightOf(scene(), selection->owner) : nullptr; }
    // And its material.
    void select(std::optional<Selection> what);
    void select(size_t owner) { select(Selection{owner}); }
    // Adds a part of the selected object to the selection, or takes it out again. Anything else is selected alone.
    void extendSelection(const Selection& what);
    // The selection, and one for each of its further parts.
    std::vector<Selection> allSelected() const;
    // A part is only hidden.
    void removeSelected();
    // Asks the viewport what is at this position of the picture. The answer comes in a later frame.
    void findSpot(vec2 position, std::function<void(const std::optional<Spot>&)> take);
    // Tells the user of a failure.
    void attempt(const std::function<void()>& work);
};

}  // namespace lucida
