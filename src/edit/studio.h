#pragma once

#include "edit/selection.h"
#include "edit/sight.h"

namespace lucida {

// What a photographer sets up around a product, at its size and as the camera sees it.

enum class Rig { Softbox, ThreePoint, Rim };

// In place of the scene's area lights. The sky is dimmed to a fill.
void setRig(Scene& scene, Rig rig);
// Puts the light where the camera sees its reflection at the spot.
void placeHighlight(Light& light, const Spot& spot, const Sight& sight);

// Just off the surface at the spot, and facing away from it.
void placeLamp(Light& light, const Spot& spot, const Camera& camera);
// A card that the camera does not see, except for its reflection at the spot. Returns its place among the objects.
size_t addCard(Scene& scene, float albedo, const Spot& spot, const Sight& sight);

enum class Floor { None, Catcher, Sweep };

Floor kindOfFloor(const Object& object);
// In place of any catcher or sweep. `sweep` is the model of sweepFile.
void setFloor(Scene& scene, Floor floor, const std::shared_ptr<const Model>& sweep);

// Upright at the spot. Returns its place among the object's.
size_t addLabel(Scene& scene, Label label, const Spot& spot);
// It keeps its turn.
void moveLabel(Label& label, const Object& object, const Spot& spot);

}  // namespace lucida
