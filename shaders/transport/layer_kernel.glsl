// What the passes beside the path tracer share: an invocation for each pixel of some rows.
#include "geometry/traversal.glsl"
#include "transport/stages.glsl"

layout(local_size_x = 8, local_size_y = GROUP_ROWS) in;

// Returns whether this invocation has a pixel.
bool findOwnPixel(out uvec2 pixel) {
    pixel = gl_GlobalInvocationID.xy + uvec2(0u, frame.firstPatch);
    return all(lessThan(pixel, frame.size));
}

// Takes a sample into the means of two layers. The first counts the samples in its alpha.
void addToLayers(uvec2 pixel, vec3 first, vec4 second) {
    vec4 old = imageLoad(firstLayer, ivec2(pixel));
    if (old.a > float(frame.samplesTaken)) return;
    if (!loopsStillRun() || !isFinite(first + sumOf(second))) {
        atomicAdd(counters.discarded, 1u);
        return;
    }
    imageStore(firstLayer, ivec2(pixel), vec4(meanWith(old, old.a, vec4(first, 0.0)).rgb, old.a + 1.0));
    ADD_TO_LAYER(secondLayer, pixel, second, old.a);
}
