#pragma once

#include "scene/scene.h"

namespace lucida {

// A composition of spheres and triangles, with its palette, light and lens. It needs no file.
Scene randomScene(uint seed);

}  // namespace lucida
