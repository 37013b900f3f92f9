#pragma once

#include "scene/scene.h"

namespace lucida {

// Returns the transforms from the view space of one frame into that of an earlier one, as history/motion.glsl reads
// them: three rows for the sky, and three for each owner. View space has x to the right, y down and z forward.
std::vector<vec4> packMotion(const Scene& past, const Scene& present);

// Half the height of the view at depth z is x * z + y.
vec2 packLens(const Scene& scene);

}  // namespace lucida
