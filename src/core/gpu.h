#pragma once

#include "core/vectors.h"

// The declarations that the host shares with the shaders.
namespace lucida::gpu {

#include "shared/interface.h"

static_assert(sizeof(SceneBlock) % 16 == 0 && sizeof(FrameBlock) % 16 == 0);

}  // namespace lucida::gpu
