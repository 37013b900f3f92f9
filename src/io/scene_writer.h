#pragma once

#include "io/files.h"
#include "scene/scene.h"

namespace lucida {

// Writes the keys that differ from their defaults, with paths relative to the file.
void saveScene(const Scene& scene, const Path& path);

}  // namespace lucida
