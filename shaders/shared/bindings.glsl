// The host defines FEATURES and SLOTS, the bits of what this kernel supports, and STACK_SIZE.
#include "shared/interface.h"
#include "shared/loaders.glsl"

// A macro, so that the compiler's front end already drops the code behind it.
#define HAS(anyOf) ((FEATURES & (anyOf)) != 0u)

layout(std140, binding = BLOCK_SCENE) uniform SceneUniforms {
    SceneBlock scene;
};
layout(std140, binding = BLOCK_FRAME) uniform FrameUniforms {
    FrameBlock frame;
};
