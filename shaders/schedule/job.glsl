// Hands out the pixels of a job, which is a number of passes over a range of the picture's 16 x 16 patches. The lane or
// wavefront slot that takes a pixel renders all of its passes in turn, so that its samples reach the film in order.
#include "transport/film.glsl"
#include "transport/start.glsl"

// Finds pixel `index` of one of the job's patches, and returns whether it exists. Photons are scheduled in patches too,
// with the photon's number in pixel.x.
bool findInPatch(uint patchOfJob, uint index, out uvec2 pixel) {
    if (!IS_PHOTON) return findPixel(patchCorners[frame.firstPatch + patchOfJob], index, pixel);
    pixel = uvec2((frame.firstPatch + patchOfJob) * PATCH_PIXELS + index, 0u);
    return index < PATCH_PIXELS && frame.patches > 0u;
}

// While things move, a slow device traces only some of the pixels. Each pixel has a rank, which is its threshold in
// Bayer's dither matrix, so any range of ranks is spread evenly over the picture. The range wraps round.
bool getsPath(uvec2 pixel) {
    uint rank = bitfieldReverse(zOrder(uvec2(pixel.x ^ pixel.y, pixel.y)));
    return IS_PHOTON || rank - frame.firstRank <= ~frame.skippedRanks;
}

// Finds pixel `index` of the whole job. Returns false if a patch at the picture's edge lacks that pixel, or if it gets
// no path.
bool findJobPixel(uint index, out uvec2 pixel) {
    return findInPatch(index / PATCH_PIXELS, index % PATCH_PIXELS, pixel) && getsPath(pixel);
}

// Takes the next pixel from the queue that the whole job shares. Returns false if none is left.
bool takeJobPixel(out uvec2 pixel) {
    while (true) {
        uint index = atomicAdd(counters.taken, 1u);
        if (index >= frame.patches * PATCH_PIXELS) return false;
        if (findJobPixel(index, pixel)) return true;
    }
}

// Whether this path is the job's last sample for its pixel.
bool isLastPass(Path path) {
    return path.of.pass + 1u >= frame.passes;
}
