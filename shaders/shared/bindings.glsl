// The host puts the lines of KernelOptions::prologue before this.
#include "shared/interface.h"
#include "shared/loaders.glsl"

// A macro, so that the compiler's front end already drops the code behind it.
#define HAS(feature) ((FEATURES[(feature) / 32u] >> (feature) % 32u & 1u) != 0u)

layout(std140) uniform SceneUniforms {
    SceneBlock sceneUniforms[1];
};
layout(std140) uniform FrameUniforms {
    FrameBlock frameUniforms[1];
};

#if FOR_SOFTWARE
// Inside a loop, llvmpipe fetches a uniform separately for each lane, so the blocks are copied into variables once.
// Mesa would optimise the copies away if their sources were not elements of arrays.
SceneBlock scene = sceneUniforms[0];
FrameBlock frame = frameUniforms[0];
#else
#define scene sceneUniforms[0]
#define frame frameUniforms[0]
#endif

// Mesa 22 gives all loops of an invocation 65,535 rounds together, and after that silently ends each one early.
// Returns whether that has not happened yet, by running a loop with more rounds than a compiler would peel off.
bool loopsStillRun() {
#if CAPS_LOOPS
    uint rounds = 0u;
    while (rounds < frame.three) ++rounds;
    return rounds == 3u;
#else
    return true;
#endif
}
