// The film: the images that samples are accumulated in, and the patches of pixels that work is handed out in.
#include "math/sequence.glsl"
#include "shared/bindings.glsl"

// The mean radiance, and the number of samples in it.
layout(rgba32f) uniform restrict image2D accumulation;
// The other layers that this kernel writes. The host defines each one's slice, as LAYER_ and its name in
// render/layer_table.h.
layout(rgba32f) uniform restrict image2DArray layers;
layout(std430) restrict buffer CounterBuffer {
    Counters counters;
};
layout(std430) restrict readonly buffer PatchBuffer {
    uvec2 patchCorners[];
};

const Counters NO_COUNTS = Counters(0u, 0u, 0u, 0u, 0u, 0, 0, 0u);

// How many samples the pixel has.
float countAt(uvec2 pixel) {
    return imageLoad(accumulation, ivec2(pixel)).a;
}

// Finds pixel `index` of a patch. Returns false if there is none, since a patch at the picture's edge has fewer pixels.
bool findPixel(uvec2 corner, uint index, out uvec2 pixel) {
    uvec2 extent = min(frame.size - corner, PATCH_SIDE);
    uint row = uint((float(index) + 0.5) / float(max(extent.x, 1u)));
    pixel = corner + uvec2(index - row * extent.x, row);
    return index < extent.x * extent.y;
}

// After many samples, one more changes the mean by less than its last bit, and rounding to nearest would lose it.
// Stochastic rounding with the random number u keeps the mean unbiased.
vec3 updatedMean(vec3 mean, float count, vec3 value, float u) {
    if (count == 0.0) return value;
    vec3 lastBit = uintBitsToFloat(floatBitsToUint(mean) & 0x7f800000u) * ULP;
    precise vec3 change = (value - mean) / (count + 1.0);
    precise vec3 updated = mean + (change + (u - 0.5) * lastBit * abs(sign(change)));
    return updated;
}

vec4 meanWith(vec4 mean, float count, vec4 value) {
    return count == 0.0 ? value : mean + (value - mean) / (count + 1.0);
}

// Adds a sample to a layer's running mean, which holds `count` samples so far.
void addToLayer(int layer, uvec2 pixel, vec4 value, float count) {
    ivec3 texel = ivec3(pixel, layer);
    imageStore(layers, texel, meanWith(imageLoad(layers, texel), count, value));
}

// Adds an invocation's counts to the job's.
void report(Counters tally) {
    if (tally.rays > 0u) atomicAdd(counters.rays, tally.rays);
    if (tally.discarded > 0u) atomicAdd(counters.discarded, tally.discarded);
    if (tally.unfinished > 0u) atomicAdd(counters.unfinished, tally.unfinished);
    if (tally.surveyed == 0u) return;
    atomicAdd(counters.surveyed, tally.surveyed);
    atomicAdd(counters.logDistances, tally.logDistances);
    atomicAdd(counters.logRadiances, tally.logRadiances);
}
