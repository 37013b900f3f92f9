// The wavefront schedule (Laine, Karras and Aila 2013). Each dispatch runs one stage. Paths are stored in the slots of
// a buffer, and each stage has a queue of the slots that wait for it. The host defines QUEUE as the queue that this
// kernel processes.
#include "geometry/traversal.glsl"
#include "schedule/job.glsl"
#include "transport/stages.glsl"

layout(local_size_x = GROUP_SIZE) in;

layout(std430) restrict buffer PathBuffer {
    Path paths[];
};
layout(std430) restrict buffer QueueBuffer {
    Queue queues[QUEUE_COUNT];
    uint queued[];  // The slot indices in the queues, with room for `slots` of them in each.
};
uniform uint slots;

void push(uint queue, uint slot) {
    uint place = atomicAdd(queues[queue].count, 1u);
    if (place % uint(GROUP_SIZE) == 0u) atomicAdd(queues[queue].groups, 1u);
    queued[queue * slots + place] = slot;
}

// Queues the path for its next stage. A kernel cannot append to the queue that it is processing, so a path that needs
// the same stage again goes through the shadow queue, even if it has no shadow ray.
void enqueue(Path path, uint slot) {
    uint queue = path.next == STAGE_INTERSECT ? QUEUE_INTERSECT
                 : path.next == STAGE_MEDIUM  ? QUEUE_MEDIUM
                 : path.next == STAGE_SHADE   ? QUEUE_SHADE
                                              : QUEUE_FINISH;
    push(hasShadow(path) || queue == QUEUE ? QUEUE_SHADOW : queue, slot);
}

// Stores only the members that a stage may have changed, to save bandwidth. Loads need no such care, because the
// compiler removes those of members that the stage does not read.
void storePathState(uint slot, Path path) {
    paths[slot].next = path.next;
    paths[slot].bounces = path.bounces;
    paths[slot].salt = path.salt;
    paths[slot].lightsDrawn = path.lightsDrawn;
    paths[slot].ray = path.ray;
    paths[slot].shadow.ray = path.shadow.ray;
    paths[slot].shadow.light = path.shadow.light;
    paths[slot].shadow.reach = path.shadow.reach;
    paths[slot].shadow.near = path.shadow.near;
    paths[slot].shadow.order = path.shadow.order;
    paths[slot].throughput = path.throughput;
    paths[slot].pdf = path.pdf;
    paths[slot].previous = path.previous;
    if (HAS_FLAGS) paths[slot].flags = path.flags;
    if (HAS_EVENTS) paths[slot].events = path.events, paths[slot].near = path.near, paths[slot].reach = path.reach;
    if (HAS_INTERIORS || HAS_EVENTS)
        paths[slot].interior = path.interior, paths[slot].shadow.interior = path.shadow.interior;
    if (HAS(FEATURE_CAUSTICS)) paths[slot].photonPart = path.photonPart;
    if (HAS(FEATURE_SUBSURFACE)) paths[slot].subsurface = path.subsurface;
    if (HAS(FEATURE_CATCHER_REFLECTION)) paths[slot].fade = path.fade;
    if (HAS(FEATURE_DISPERSION)) paths[slot].wavelength = path.wavelength;
    if (HAS(FEATURE_GUIDING)) paths[slot].training = path.training;
}

// Loads a path with its radiance set to zero. Only the finish stage needs the total; the others add their contributions
// to the buffer with storeAddedLight.
Path loadWithoutLight(uint slot) {
    Path path = paths[slot];
    if (QUEUE != QUEUE_SHADOW) path.shadow = NO_SHADOW;
    path.radiance = vec3(0.0);
    path.byBounce = mat3(0.0);
    return path;
}

void storeAddedLight(uint slot, Path path) {
    if (path.radiance == vec3(0.0)) return;
    paths[slot].radiance += path.radiance;
    if (HAS(FEATURE_BOUNCE_LAYERS)) paths[slot].byBounce += path.byBounce;
}

// Starts a path in the slot: the given pass of `pixel`, or, if `pass` is 0, the first pass of the job's next pixel. The
// slot stays empty if no pixel is left.
void restart(uint slot, uvec2 pixel, uint pass) {
    if (pass == 0u && !takeJobPixel(pixel)) return;
    Path path = start(pixel, pass);
    paths[slot].of = path.of;
    if (IS_PHOTON) paths[slot].hit = path.hit;
    paths[slot].radiance = path.radiance;
    if (HAS(FEATURE_BOUNCE_LAYERS)) paths[slot].byBounce = path.byBounce;
    storePathState(slot, path);
    enqueue(path, slot);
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
    paths[slot].hit = path.hit;
}

void followShadow(uint slot, inout Path path, inout Counters tally) {
    do {
        Hit inTree = hitInTree(shadowQuery(path));
        if (!HAS_NULL_SURFACES)
            path = loadWithoutLight(slot);  // Reloaded, so that it occupies no registers during traversal.
        shadow(path, inTree);
        ++tally.rays;
    } while (HAS_NULL_SURFACES && hasShadow(path));
    if (IS_PHOTON) paths[slot].throughput = path.throughput;
}

void runStage(uint slot, inout Counters tally) {
    Path path = loadWithoutLight(slot);
#if QUEUE == QUEUE_INTERSECT
    intersect(path, hitInTree(rayQuery(path)));
    paths[slot].hit = path.hit;
    ++tally.rays;
#elif QUEUE == QUEUE_MEDIUM
    walk(slot, path, tally);
    storePathState(slot, path);
#elif QUEUE == QUEUE_SHADE
    shade(path);
    storePathState(slot, path);
#else
    if (hasShadow(path)) followShadow(slot, path, tally);
#endif
    storeAddedLight(slot, path);
    tally.unfinished = uint(!loopsStillRun());
    if (loopsStillRun()) enqueue(path, slot);
}

void finishAndRestart(uint slot, inout Counters tally) {
    Path path = paths[slot];
    finish(path, tally);
    restart(slot, path.of.pixel, isLastPass(path) ? 0u : path.of.pass + 1u);
}

void main() {
    uint place = gl_GlobalInvocationID.x;
    Counters tally = NO_COUNTS;
#if QUEUE == QUEUE_START
    if (place < slots) restart(place, uvec2(0u), 0u);
#elif QUEUE == QUEUE_FINISH
    if (place < queues[QUEUE].count) finishAndRestart(queued[QUEUE * slots + place], tally);
#else
    if (place < queues[QUEUE].count) runStage(queued[QUEUE * slots + place], tally);
#endif
    report(tally);
}
