// The single-kernel (megakernel) schedule: a loop over the stages, with the path in registers. It uses path
// regeneration: a lane whose path has ended starts the next sample, so lanes stay busy although paths differ in length
// (Novak, Havran and Dachsbacher 2010).
#include "geometry/traversal.glsl"
#include "schedule/job.glsl"
#include "transport/stages.glsl"

layout(local_size_x = GROUP_SIZE) in;

#if FOR_SOFTWARE || CAPS_LOOPS
// Here each work group renders one patch. A software driver's threads would contend for a global queue of pixels, and a
// driver that limits loop iterations needs each invocation's work to be bounded. The group takes the next patch that is
// left, if any; see groupsOfSingle in render/scheduler.cpp.
shared uint patchTaken;
shared uint pixelsTaken;
uint ownPatch;

void openQueue() {
    if (gl_LocalInvocationIndex == 0u) {
        patchTaken = atomicAdd(counters.taken, 1u);
        pixelsTaken = 0u;
    }
    memoryBarrierShared();
    barrier();
    ownPatch = patchTaken;
}
bool takePixel(out uvec2 pixel) {
    while (ownPatch < frame.patches && findInPatch(ownPatch, atomicAdd(pixelsTaken, 1u), pixel)) {
        if (getsPath(pixel)) return true;
    }
    return false;
}
#else
void openQueue() {}
bool takePixel(out uvec2 pixel) {
    return takeJobPixel(pixel);
}
#endif

// The traversal state for a path's pending rays. Its shadow ray is traced first, and then the path's own ray.
struct Rays {
    Traversal traversal;
    bool inShadow;
    Hit ofShadow;
};

Query queryOf(Path path, Rays rays) {
    return rays.inShadow ? shadowQuery(path) : rayQuery(path);
}

// Traverses until this lane's rays are done, or until so many other lanes are idle that it pays to pause and give them
// new rays (Aila and Laine 2009).
void advance(inout Rays rays, Path path) {
    int fewest = activeLanes() / (HAS(FEATURE_MESHES) ? 2 : 8);
    while (!rays.traversal.done) {
        Query query = queryOf(path, rays);
        if (!advanceInTree(rays.traversal, query)) {
            Ray ray = changeLevel(rays.traversal, query);
            if (rays.traversal.done && rays.inShadow) {
                rays.inShadow = false;
                rays.ofShadow = rays.traversal.hit;
                if (path.next == STAGE_INTERSECT) returnToRoot(rays.traversal, rayQuery(path).reach);
                ray = path.ray;
            }
            turnTo(rays.traversal, ray);
        }
        if (rays.traversal.done || activeLanes() <= fewest) break;
    }
}

void begin(inout Rays rays, Path path, inout Counters tally) {
    rays.inShadow = hasShadow(path);
    beginTraversal(rays.traversal, queryOf(path, rays));
    rays.traversal.done = !hasShadow(path) && path.next != STAGE_INTERSECT;
    tally.rays += uint(hasShadow(path)) + uint(path.next == STAGE_INTERSECT);
}

// Traces the path's rays and runs the stages before shading. A random walk in a medium needs many rays and no surface
// shading, so lanes stay in this loop as long as enough of them have another ray to trace.
void trace(inout Rays rays, inout Path path, inout Counters tally) {
    int fewest = activeLanes() * 3 / 8;
    bool goesOn;
    do {
        if (rays.traversal.done) begin(rays, path, tally);
        advance(rays, path);
        if (rays.traversal.done) followRays(path, rays.ofShadow, rays.traversal.hit);
        goesOn = HAS(FEATURE_SCATTERING) && (path.next == STAGE_INTERSECT || hasShadow(path));
    } while (goesOn && activeLanes() > fewest);
}

void main() {
    openQueue();
    Counters tally = NO_COUNTS;
    Path path;
    path.next = STAGE_START;
    path.of.pass = frame.passes;
    Rays rays;
    rays.traversal.done = true;
    while (true) {
        if (path.next == STAGE_START) {
            uvec2 pixel = path.of.pixel;
            if (isLastPass(path) && !takePixel(pixel)) break;
            path = start(pixel, isLastPass(path) ? 0u : path.of.pass + 1u);
        }
        trace(rays, path, tally);
        if (rays.traversal.done) {
            if (isToBeShaded(path)) shade(path);
            if (isFinished(path) && loopsStillRun()) finish(path, tally);
        }
    }
    tally.unfinished = uint(!loopsStillRun());
    report(tally);
}
