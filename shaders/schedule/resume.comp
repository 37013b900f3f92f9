// Takes the samples that trace.comp left out when the driver cut its loops short. Each dispatch does a bounded
// amount of work on each path and keeps the path in a buffer; the host repeats it until none is unfinished.
#include "transport/shade.glsl"
#include "transport/film.glsl"

layout(local_size_x = GROUP_SIZE) in;

const int MOST_STEPS = 4096;

struct Suspended {
    Path path;
    Traversal traversal;
    Group stack[STACK_SIZE];
};

layout(std430, binding = STORAGE_SUSPENDED) restrict buffer SuspendedBuffer {
    Suspended suspended[];
};
layout(location = 0) uniform bool starting;

void main() {
    uint slot = gl_GlobalInvocationID.x;
    uvec2 pixel;
    if (!findPixel(patchCorners[frame.firstPatch + slot / PATCH_PIXELS], slot % PATCH_PIXELS, pixel)) return;
    if (imageLoad(accumulation, ivec2(pixel)).a > float(frame.samplesTaken)) return;

    Path path = suspended[slot].path;
    Traversal traversal = suspended[slot].traversal;
    stack = suspended[slot].stack;
    Counters tally = NO_COUNTS;
    tally.unfinished = 1u;
    if (starting || traversal.done) {
        Query query = starting ? startPath(path, pixel) : bounce(path, traversal, tally.rays);
        // Many shadow rays at one bounce can be too much even here.
        bool intact = loopsStillRun();
        if (rayCount(query) == 0u || !intact) {
            survey(path, tally);
            accumulate(pixel, intact ? path.radiance : vec3(0.0), float(intact) * path.byBounce, drawNoise(path),
                       tally);
            tally.discarded += uint(!intact);
            tally.unfinished = 0u;
        }
        tally.rays += rayCount(query);
        beginTraversal(traversal, query);
    }
    for (int i = 0; i < MOST_STEPS && !traversal.done; ++i) stepTraversal(traversal);
    suspended[slot] = Suspended(path, traversal, stack);
    report(tally);
}
