// The nodes that a traversal has put off. The host sizes it by the depth of the scene's trees.
#include "geometry/wide_node.glsl"

#if FOR_SOFTWARE
Group stack[STACK_SIZE];

Group stackAt(int depth) {
    return stack[depth];
}
void putOnStack(int depth, Group group) {
    stack[depth] = group;
}
#else
// A lane's own array would take a GPU's registers, so the levels that rays really reach are in shared memory
// (Ylitie, Karras and Laine 2017). Below them is an array that is too long for a compiler to keep in registers.
const int SHARED_LEVELS = 10;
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
