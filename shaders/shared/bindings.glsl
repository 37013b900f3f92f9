// The host defines FEATURES and SLOTS, the bits of what this kernel supports, and STACK_SIZE.
#include "shared/interface.h"
#include "shared/loaders.glsl"

// A macro, so that the compiler's front end already drops the code behind it.
#define HAS(anyOf) ((FEATURES & (anyOf)) != 0u)

layout(std140, binding = BLOCK_SCENE) uniform SceneUniforms {
    SceneBlock sceneUniforms[1];
};
layout(std140, binding = BLOCK_FRAME) uniform FrameUniforms {
    FrameBlock frameUniforms[1];
};

// Inside a loop llvmpipe gathers a uniform lane by lane, so these are read once. Mesa would optimise the copy away
// if its source were not an array's element.
SceneBlock scene = sceneUniforms[0];
FrameBlock frame = frameUniforms[0];
