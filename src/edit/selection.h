#pragma once

#include "scene/scene.h"

#include <optional>

namespace lucida {

// An object or a light, and where in it.
struct Selection {
    size_t owner = 0;  // as in Placement
    uint part = Model::noPart;
    std::optional<uint> modelMaterial;  // of the surface that was clicked
    std::optional<size_t> label;

    bool isPart() const { return part != Model::noPart; }
    bool operator==(const Selection&) const = default;
};

// A point of a surface.
struct Spot {
    Selection of;
    Point point;
    vec3 normal{0};
};

// Without what the scene no longer has.
std::optional<Selection> checked(const Scene& scene, std::optional<Selection> selection);

// Null if it is the other kind.
Object* objectOf(Scene& scene, size_t owner);
Light* lightOf(Scene& scene, size_t owner);

// Hands over the change of a selected part, and keeps it unless it changes nothing.
template <class Edit>
void changePart(Scene& scene, const Selection& selection, const Edit& edit) {
    Object& object = scene.objects[selection.owner];
    const auto entry = object.parts.try_emplace(object.model->parts[selection.part].key).first;
    edit(entry->second);
    if (entry->second == PartChange()) object.parts.erase(entry);
}

void toggleHidden(Scene& scene, const Selection& selection);
// The other parts of the same model that have the same mesh, or the same name but for a number.
std::vector<uint> partsLike(const Model& model, uint part);
// As a light's `only` and `except` name it. An object without a name is given one.
std::string linkTo(Scene& scene, const Selection& selection);
// Quick, and not tight. A plane has none.
Extent roughBounds(const Scene& scene, const Selection& selection);

}  // namespace lucida
