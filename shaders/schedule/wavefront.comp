// The wavefront schedule (Laine, Karras and Aila 2013). Each dispatch runs one stage. Paths are stored in the slots of
// a buffer, and each stage has a queue of the slots that wait for it. The host defines QUEUE as the queue that this
// kernel processes.
#include "geometry/traversal.glsl"
#include "transport/stages.glsl"

layout(local_size_x = GROUP_SIZE) in;

#include "schedule/queues.glsl"

// The queue of the path's next stage. A kernel cannot append to the queue that it is processing, so a path that needs
// the same stage again goes through the shadow queue, even if it has no shadow ray.
uint queueFor(Path path) {
    uint queue = path.next == STAGE_INTERSECT ? QUEUE_INTERSECT
                 : path.next == STAGE_MEDIUM  ? QUEUE_MEDIUM
                 : path.next == STAGE_SHADE   ? QUEUE_SHADE
                                              : QUEUE_FINISH;
    return hasShadow(path) || queue == QUEUE ? QUEUE_SHADOW : queue;
}

// Loads a path with its radiance set to zero. Only the finish stage needs the total; the others add their contributions
// to the buffer with storeAddedLight. The compiler removes the loads of members that the stage does not read.
Path loadWithoutLight(uint slot) {
    Path path = loadPath(slot);
    if (QUEUE != QUEUE_SHADOW) path.shadow = NO_SHADOW;
    path.radiance = vec3(0.0);
    path.byBounce = mat3(0.0);
    return path;
}

void storeAddedLight(uint slot, Path path) {
    if (path.radiance == vec3(0.0)) return;
    Path stored = loadPath(slot);
    stored.radiance += path.radiance;
    stored.byBounce += path.byBounce;
    storeRadiance(slot, stored);
    storeByBounce(slot, stored);
}

// Starts a path in the slot: the given pass of `pixel`, or, if `pass` is 0, the first pass of the job's next pixel. The
// slot stays empty if no pixel is left. This function and those below return the queue that the slot goes to, or NONE.
uint restart(uint slot, uvec2 pixel, uint pass) {
    if (pass == 0u && !takeJobPixel(pixel)) return NONE;
    Path path = start(pixel, pass);
    storeOf(slot, path);
    if (IS_PHOTON) storeHit(slot, path);
    storeRadiance(slot, path);
    storeByBounce(slot, path);
    storePath(slot, path);
    return queueFor(path);
}

// Each short step of a random walk would otherwise cost a whole round of dispatches, so this kernel traces up to
// MOST_STEPS of them itself.
void walk(uint slot, inout Path path, inout Counters tally) {
    const int MOST_STEPS = 64;
    for (int steps = 0;; ++steps, ++tally.rays) {
        crossMedium(path);
        if (path.next != STAGE_INTERSECT || path.reach == FAR || steps == MOST_STEPS) break;
        intersect(path, hitInTree(rayQuery(path)));
    }
    storeHit(slot, path);
}

void followShadow(uint slot, inout Path path, inout Counters tally) {
    do {
        Hit inTree = hitInTree(shadowQuery(path));
        if (!HAS_NULL_SURFACES)
            path = loadWithoutLight(slot);  // Reloaded, so that it occupies no registers during traversal.
        shadow(path, inTree);
        ++tally.rays;
    } while (HAS_NULL_SURFACES && hasShadow(path));
    if (IS_PHOTON) storeThroughput(slot, path);
}

uint runStage(uint slot, inout Counters tally) {
    Path path = loadWithoutLight(slot);
#if QUEUE == QUEUE_INTERSECT
    intersect(path, hitInTree(rayQuery(path)));
    storeHit(slot, path);
    ++tally.rays;
#elif QUEUE == QUEUE_MEDIUM
    walk(slot, path, tally);
    storePath(slot, path);
#elif QUEUE == QUEUE_SHADE
    shade(path);
    storePath(slot, path);
#else
    if (hasShadow(path)) followShadow(slot, path, tally);
#endif
    storeAddedLight(slot, path);
    tally.unfinished = uint(!loopsStillRun());
    return loopsStillRun() ? queueFor(path) : NONE;
}

uint finishAndRestart(uint slot, inout Counters tally) {
    Path path = loadPath(slot);
    finish(path, tally);
    return restart(slot, path.of.pixel, isLastPass(path) ? 0u : path.of.pass + 1u);
}

void main() {
    uint slot = gl_GlobalInvocationID.x;
    uint next = NONE;
    Counters tally = NO_COUNTS;
#if QUEUE == QUEUE_START
    if (slot < slots) next = restart(slot, uvec2(0u), 0u);
#else
    if (slot < queues[QUEUE].count) {
        slot = queued[QUEUE * slots + slot];
        next = QUEUE == QUEUE_FINISH ? finishAndRestart(slot, tally) : runStage(slot, tally);
    }
#endif
    pushAndReport(next, slot, tally);
}
