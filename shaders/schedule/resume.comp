// Renders the samples that another schedule dropped because the driver ended its loops early (see loopsStillRun). Each
// dispatch does a bounded amount of work on each path, and saves the path in a buffer. The host repeats the dispatch
// until all paths have finished.
#include "geometry/traversal.glsl"
#include "schedule/job.glsl"
#include "transport/stages.glsl"

layout(local_size_x = GROUP_SIZE) in;

const int MOST_STEPS = 4096;
const int STEPS_OF_SHADING = 16;

struct Suspended {
    Path path;
    Traversal traversal;
    Group stack[STACK_SIZE];
};

layout(std430) restrict buffer PathBuffer {
    Suspended suspended[];
};
uniform bool starting;

Query queryOf(Path path) {
    return hasShadow(path) ? shadowQuery(path) : rayQuery(path);
}

// Consumes the result of the ray that has just been traced, and begins the next. A pending shadow ray goes first.
void runNextStage(inout Path path, inout Traversal traversal, inout Counters tally) {
    if (hasShadow(path)) {
        shadow(path, traversal.hit);
    } else {
        followRays(path, MISS, traversal.hit);
        if (isToBeShaded(path)) shade(path);
    }
    beginTraversal(traversal, queryOf(path));
    traversal.done = !hasShadow(path) && path.next != STAGE_INTERSECT;
    tally.rays += uint(!traversal.done);
}

void main() {
    uint slot = gl_GlobalInvocationID.x;
    uvec2 pixel;
    if (!findJobPixel(slot, pixel) || countAt(pixel) > float(frame.samplesTaken)) return;

    Counters tally = NO_COUNTS;
    Path path = starting ? start(pixel, 0u) : suspended[slot].path;
    Traversal traversal = suspended[slot].traversal;
    for (int i = 0; i < STACK_SIZE; ++i) putOnStack(i, suspended[slot].stack[i]);
    if (starting) beginTraversal(traversal, queryOf(path));

    for (int steps = 0; steps < MOST_STEPS && !isFinished(path); steps += STEPS_OF_SHADING) {
        for (; steps < MOST_STEPS && !traversal.done; ++steps) stepTraversal(traversal, queryOf(path));
        if (traversal.done) runNextStage(path, traversal, tally);
    }
    // With thousands of planes, even this kernel can reach the driver's loop limit. The sample is then made infinite,
    // so that finish discards and reports it.
    if (!loopsStillRun()) path.radiance = vec3(uintBitsToFloat(0x7f800000u));
    if (isFinished(path) || !loopsStillRun()) {
        finish(path, tally);
    } else {
        tally.unfinished = 1u;
        suspended[slot].path = path;
        suspended[slot].traversal = traversal;
        for (int i = 0; i < STACK_SIZE; ++i) suspended[slot].stack[i] = stackAt(i);
    }
    report(tally);
}
