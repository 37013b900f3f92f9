// Adds one sample to each pixel of a patch. A lane whose path has ended takes the patch's next pixel, so lanes stay
// busy however long their paths are (Novak, Havran and Dachsbacher 2010).
#include "transport/shade.glsl"
#include "transport/film.glsl"

layout(local_size_x = GROUP_SIZE) in;

shared uint pixelsTaken;

void main() {
    if (gl_LocalInvocationIndex == 0u) pixelsTaken = 0u;
    memoryBarrierShared();
    barrier();

    uvec2 corner = patchCorners[frame.firstPatch + gl_WorkGroupID.x];
    Counters tally = NO_COUNTS;
    Path path;
    Traversal traversal;
    traversal.done = true;
    Query query = NO_RAYS;
    while (true) {
        if (traversal.done) {
            if (rayCount(query) == 0u) {
                uvec2 pixel;
                if (!findPixel(corner, atomicAdd(pixelsTaken, 1u), pixel)) break;
                query = startPath(path, pixel);
            }
            tally.rays += rayCount(query);
            beginTraversal(traversal, query);
        }
        advanceTraversal(traversal);
        query = NO_RAYS;
        if (traversal.done) {
            query = bounce(path, traversal, tally.rays);
            if (rayCount(query) == 0u && loopsStillRun()) {
                survey(path, tally);
                accumulate(path.pixel, path.radiance, path.byBounce, drawNoise(path), tally);
            }
        }
    }
    tally.unfinished = uint(!loopsStillRun());
    report(tally);
}
