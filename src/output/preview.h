#pragma once

#include "render/darkroom.h"
#include "render/renderer.h"

namespace lucida {

// Renders the whole film at the size of an Overview, in place of whatever the renderer has. The result is the
// darkroom's.
const gl::Texture& renderPreview(Renderer& renderer, Darkroom& darkroom, Scene scene, Warnings& warnings);

}  // namespace lucida
