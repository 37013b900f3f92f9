// A job is some passes over a stretch of the picture's patches. Whoever takes a pixel takes all its passes, one after
// the other, so that samples reach the film in their order.
#include "transport/film.glsl"
#include "transport/start.glsl"

// Photons go in patches too, with their number for a pixel.
bool findInPatch(uint patchOfJob, uint index, out uvec2 pixel) {
    if (!IS_PHOTON) return findPixel(patchCorners[frame.firstPatch + patchOfJob], index, pixel);
    pixel = uvec2((frame.firstPatch + patchOfJob) * PATCH_PIXELS + index, 0u);
    return index < PATCH_PIXELS && frame.patches > 0u;
}

// Pixel `index` of the job, if its patch has such a one.
bool findJobPixel(uint index, out uvec2 pixel) {
    return findInPatch(index / PATCH_PIXELS, index % PATCH_PIXELS, pixel);
}

// From the one queue of the whole job. Returns whether there was one left.
bool takeJobPixel(out uvec2 pixel) {
    while (true) {
        uint index = atomicAdd(counters.taken, 1u);
        if (index >= frame.patches * PATCH_PIXELS) return false;
        if (findJobPixel(index, pixel)) return true;
    }
}

// Was this the last sample that the job has for the path's pixel?
bool isLastPass(Path path) {
    return path.of.pass + 1u >= frame.passes;
}
