#pragma once

#include "core/key_path.h"
#include "scene/scene.h"

// The rules that a scene must keep beyond the range of each field. The reader and every editor share them, so that
// whatever can be edited can be saved and opened again. Each check throws a KeyError below the key that it is given.
namespace lucida {

void checkCamera(const Camera& camera, const KeyPath& key);
void checkLight(const Light& light, const KeyPath& key);
// `scene` has the materials that the object may name.
void checkObject(const Object& object, const Scene& scene, const KeyPath& key);

// All of the above but for the scene's own camera, which may be derived from the rest.
void checkContent(const Scene& scene);

// For an editor that changes a scene in place: brings what differs from `before` into its ranges. If the scene then
// breaks a rule, it becomes `before` again, and the result is false.
bool settleEdit(Scene& scene, const Scene& before);

}  // namespace lucida
