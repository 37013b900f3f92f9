// The BVH traversal stack, which holds the groups of nodes that are still to be visited. The host sets STACK_SIZE from
// the depth of the scene's trees.
#include "geometry/wide_node.glsl"

#if FOR_SOFTWARE
Group stack[STACK_SIZE];

// A software driver indexes an array for one lane after the other. A short stack is quicker to go through level by
// level, for all lanes at once.
const bool IS_STACK_SHORT = STACK_SIZE <= 4;

Group stackAt(int depth) {
    if (!IS_STACK_SHORT) return stack[depth];
    Group group = stack[0];
    for (int level = 1; level < STACK_SIZE; ++level) {
        if (level == depth) group = stack[level];
    }
    return group;
}
void putOnStack(int depth, Group group) {
    if (!IS_STACK_SHORT) stack[depth] = group;
    for (int level = 0; IS_STACK_SHORT && level < STACK_SIZE; ++level) {
        if (level == depth) stack[level] = group;
    }
}
#else
// On a GPU a private array would use up registers, so the levels that rays commonly reach are kept in shared memory
// (Ylitie, Karras and Laine 2017). Deeper levels go to a private array, which is deliberately too long for the compiler
// to keep in registers.
const int SHARED_LEVELS = min(10, 4096 / GROUP_SIZE);  // OpenGL promises room for 4,096 entries.
shared Group sharedStack[SHARED_LEVELS][GROUP_SIZE];
Group deepStack[max(STACK_SIZE - SHARED_LEVELS, 33)];

Group stackAt(int depth) {
    if (STACK_SIZE > SHARED_LEVELS && depth >= SHARED_LEVELS) return deepStack[depth - SHARED_LEVELS];
    return sharedStack[depth][gl_LocalInvocationIndex];
}
void putOnStack(int depth, Group group) {
    if (STACK_SIZE > SHARED_LEVELS && depth >= SHARED_LEVELS) {
        deepStack[depth - SHARED_LEVELS] = group;
    } else {
        sharedStack[depth][gl_LocalInvocationIndex] = group;
    }
}
#endif
