// The last stage: from the path's light to the film.
#include "transport/film.glsl"
#include "transport/guiding.glsl"

// A sample that is not finite counts as black, and is reported.
void finish(inout Path path, inout Counters tally) {
    path.next = STAGE_START;
    if (IS_PHOTON) return;
    noteFinish(path, tally);
    if (!isFinite(path.radiance)) {
        path.radiance = vec3(0.0);
        path.byBounce = mat3(0.0);
        ++tally.discarded;
    }
    ivec2 pixel = ivec2(path.of.pixel);
    vec4 old = imageLoad(accumulation, pixel);
    // A checkpoint from the middle of a pass has some pixels ahead of the others.
    if (frame.discardsLight != 0u || old.a > float(frame.samplesTaken + path.of.pass)) return;
    vec3 mean = updatedMean(old.rgb, old.a, path.radiance, unitFloat(drawNoise(path)));
    imageStore(accumulation, pixel, vec4(mean, old.a + 1.0));
    if (!HAS(FEATURE_BOUNCE_LAYERS) || frame.bounceLayers == 0u) return;
    ADD_TO_LAYER(firstLayer, pixel, vec4(path.byBounce[0], 0.0), old.a);
    if (frame.bounceLayers == 1u) return;
    ADD_TO_LAYER(secondLayer, pixel, vec4(path.byBounce[1], 0.0), old.a);
    ADD_TO_LAYER(thirdLayer, pixel, vec4(path.byBounce[2], 0.0), old.a);
}
