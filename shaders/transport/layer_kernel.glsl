// What the kernels that render layers (AOVs) beside the path tracer share. Each has an invocation for every pixel of
// some rows.
#include "geometry/traversal.glsl"
#include "transport/stages.glsl"

layout(local_size_x = 8, local_size_y = GROUP_ROWS) in;

// Returns whether this invocation has a pixel.
bool findOwnPixel(out uvec2 pixel) {
    pixel = gl_GlobalInvocationID.xy + uvec2(0u, frame.firstPatch);
    return all(lessThan(pixel, frame.size));
}

// Adds a sample to the kernel's first layer, whose alpha counts the samples. Returns whether the sample is kept, and if
// so, the count before it, for addToLayer. `checksum` is the sum of what goes into the other layers, so that a sample
// which is not finite is left out of all of them.
bool addCountedSample(int layer, uvec2 pixel, vec3 value, float checksum, out float count) {
    vec4 old = imageLoad(layers, ivec3(pixel, layer));
    count = old.a;
    if (count > float(frame.samplesTaken)) return false;
    if (!loopsStillRun() || !isFinite(value + checksum)) {
        atomicAdd(counters.discarded, 1u);
        return false;
    }
    imageStore(layers, ivec3(pixel, layer), vec4(meanWith(old, count, vec4(value, 0.0)).rgb, count + 1.0));
    return true;
}
