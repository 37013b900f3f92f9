#pragma once

#include "edit/content.h"
#include "viewer/document.h"
#include "viewer/viewport.h"
#include "viewer/widgets.h"

namespace lucida {

enum class Tab { Camera, Sky, Objects, Materials, Render, Inspect };

// A material of the scene, or one of an object's model.
struct MaterialName {
    std::optional<size_t> object;
    std::string name;

    bool operator==(const MaterialName&) const = default;
};

// What the parts of the viewer share.
struct Workbench {
    Document& document;
    std::optional<Viewport> viewport{std::in_place};
    Widgets widgets;
    ViewSettings view;
    Tab tab = Tab::Camera;
    std::optional<size_t> owner;  // the selection, which an undo may have taken away: ask selected()
    MaterialName material;
    std::string search;

    Scene& scene() { return document.scene; }
    std::optional<size_t> selected() const { return owner < ownersIn(document.scene) ? owner : std::nullopt; }
};

}  // namespace lucida
