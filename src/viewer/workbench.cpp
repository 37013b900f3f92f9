#include "viewer/workbench.h"

namespace lucida {

void Workbench::select(std::optional<Selection> what) {
    selection = checked(scene(), what);
    moreParts.clear();
    if (selection) material = materialOf(scene(), *selection);
}

void Workbench::extendSelection(const Selection& what) {
    const std::optional<Selection> first = selected();
    if (!first || !first->isPart() || !what.isPart() || what.owner != first->owner) return select(what);
    if (what.part != first->part && !moreParts.insert(what.part).second) moreParts.erase(what.part);
}

std::vector<Selection> Workbench::allSelected() const {
    const std::optional<Selection> first = selected();
    if (!first) return {};
    std::vector<Selection> all{*first};
    for (const uint part : moreParts) {
        const Selection more = *checked(document.scene, Selection{first->owner, part});
        if (first->isPart() && more.isPart()) all.push_back(more);
    }
    return all;
}

void Workbench::removeSelected() {
    const Selection gone = *selected();
    for (const Selection& each : allSelected()) {
        if (each.isPart()) changePart(scene(), each, [](PartChange& change) { change.hidden = true; });
    }
    if (gone.isPart()) return;
    selection = gone.label ? std::optional(Selection{gone.owner}) : std::nullopt;
    if (!gone.label) return remove(scene(), gone.owner);
    std::vector<Label>& labels = scene().objects[gone.owner].labels;
    labels.erase(labels.begin() + static_cast<std::ptrdiff_t>(*gone.label));
}

void Workbench::findSpot(vec2 position, std::function<void(const std::optional<Spot>&)> take) {
    viewport->pick(
        position / sight.size, [this, position, seen = sight, take = std::move(take)](std::optional<Pick> pick) {
            const auto what =
                pick ? checked(scene(), Selection{pick->owner, pick->part, pick->modelMaterial}) : std::nullopt;
            if (!what) return take(std::nullopt);
            Spot spot{*what, seen.pointAt(position, pick->depth), pick->normal};
            // A part that holds all of its model stands for the object.
            const Object* object = objectOf(scene(), what->owner);
            const auto isInIt = [&](const Model::Piece& piece) { return piece.part == what->part; };
            if (what->isPart() && object->parts.empty() && std::ranges::all_of(object->model->pieces, isInIt))
                spot.of.part = Model::noPart;
            take(spot);
        });
}

void Workbench::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const gl::DeviceReset&) {
        throw;
    } catch (const std::runtime_error& error) {
        document.warn({error.what()});
    }
}

}  // namespace lucida
