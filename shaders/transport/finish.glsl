// The last stage, which adds the path's radiance to its pixel.
#include "transport/film.glsl"
#include "transport/guiding.glsl"
#include "transport/light_groups.glsl"

// The hooks of the layers that paths write. Those beyond frame.pathLayers are not allocated.
void addToPathLayer(int layer, Path path, vec3 value, float count) {
    if (uint(layer) < frame.pathLayers) addToLayer(layer, path.of.pixel, vec4(value, 0.0), count);
}

void addToPathLayers(Path path, float count) {
    addToPathLayer(LAYER_EMISSION, path, path.byBounce[0], count);
    addToPathLayer(LAYER_DIRECT, path, path.byBounce[1], count);
    addToPathLayer(LAYER_BOUNCE2, path, path.byBounce[2], count);
}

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
    // After a checkpoint from the middle of a pass, some pixels have this sample already.
    if (frame.discardsLight != 0u || old.a > float(frame.samplesTaken + path.of.pass)) return;
    vec3 mean = updatedMean(old.rgb, old.a, path.radiance, unitFloat(drawNoise(path)));
    imageStore(accumulation, pixel, vec4(mean, old.a + 1.0));
    addGroupSums(path.of.pixel, old.a);
    if (HAS(FEATURE_BOUNCE_LAYERS)) addToPathLayers(path, old.a);
}
