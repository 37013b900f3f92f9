#include "edit/selection.h"

#include <set>

#include "edit/content.h"
#include "scene/light_links.h"
#include "scene/parts.h"

namespace lucida {

std::optional<Selection> checked(const Scene& scene, std::optional<Selection> selection) {
    if (!selection || selection->owner >= ownersIn(scene)) return std::nullopt;
    if (selection->owner >= scene.objects.size()) return Selection{selection->owner};
    const Object& object = scene.objects[selection->owner];
    if (!object.model || selection->part >= object.model->parts.size()) selection->part = Model::noPart;
    if (!object.model || selection->modelMaterial >= object.model->materials.size()) selection->modelMaterial.reset();
    if (selection->label >= object.labels.size()) selection->label.reset();
    return selection;
}

Object* objectOf(Scene& scene, size_t owner) {
    return owner < scene.objects.size() ? &scene.objects[owner] : nullptr;
}

Light* lightOf(Scene& scene, size_t owner) {
    return owner < scene.objects.size() ? nullptr : &scene.lights[owner - scene.objects.size()];
}

void toggleHidden(Scene& scene, const Selection& selection) {
    if (selection.isPart()) return changePart(scene, selection, [](PartChange& change) { change.hidden ^= true; });
    hiddenOf(scene, selection.owner) ^= true;
}

std::vector<uint> partsLike(const Model& model, uint part) {
    const auto stemOf = [&](uint each) {
        const std::string_view name = model.parts[each].name;
        return name.substr(0, name.find_last_not_of("0123456789 ()._-:") + 1);
    };
    std::set<const Mesh*> meshes;
    for (const Model::Piece& piece : model.pieces) {
        if (piece.part == part) meshes.insert(piece.mesh.get());
    }
    std::set<uint> alike;
    for (const Model::Piece& piece : model.pieces) {
        if (meshes.contains(piece.mesh.get())) alike.insert(piece.part);
    }
    // Parts that share no mesh may still be copies, which some exporters write out one by one.
    const bool goesByName = alike.size() < 2 && !stemOf(part).empty() && stemOf(part) != "node";
    for (uint i = 0; goesByName && i < model.parts.size(); ++i) {
        if (stemOf(i) == stemOf(part)) alike.insert(i);
    }
    alike.erase(part);
    return {alike.begin(), alike.end()};
}

std::string linkTo(Scene& scene, const Selection& selection) {
    Object& object = scene.objects[selection.owner];
    if (linkNameOf(object).empty()) object.name = labelOf(scene, selection.owner);
    return linkNameOf(object) + (selection.isPart() ? "/" + object.model->parts[selection.part].key : "");
}

Extent roughBounds(const Scene& scene, const Selection& selection) {
    if (selection.owner >= scene.objects.size() || !scene.objects[selection.owner].model)
        return boundsOf(scene, selection.owner);
    const Object& object = scene.objects[selection.owner];
    const std::vector<PartState> states = partStates(object);
    const glm::dmat4 worldFromObject = object.worldFromObject();
    Extent bounds;
    for (const auto& [mesh, modelFromMesh, part] : object.model->pieces) {
        if (selection.isPart() && (part < selection.part || part >= object.model->parts[selection.part].end)) continue;
        const glm::dmat4 place =
            worldFromObject * (part < states.size() ? states[part].changedFromModel : glm::dmat4(1)) * modelFromMesh;
        bounds.grow(Extent::of(mesh->bounds.transformed(mat3(place)), glm::dvec3(place[3])));
    }
    return bounds;
}

}  // namespace lucida
