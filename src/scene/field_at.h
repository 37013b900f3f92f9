#pragma once

#include "core/key_path.h"
#include "scene/fields.h"

namespace lucida {

// The field that a key names, pointing into the scene. There is none for a key that names a whole thing, such as a
// material, or a field of something that the scene does not have yet.
std::optional<Field> fieldAt(Scene& scene, const KeyPath& key);

}  // namespace lucida
