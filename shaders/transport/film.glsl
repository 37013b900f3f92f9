// The picture: its patches, and each pixel's running mean.
#include "math/sequence.glsl"
#include "shared/bindings.glsl"

// The mean radiance, and the number of samples in it.
layout(rgba32f, binding = IMAGE_ACCUMULATION) uniform restrict image2D accumulation;
layout(rgba32f, binding = IMAGE_FIRST) uniform restrict image2D firstLayer;
layout(rgba32f, binding = IMAGE_SECOND) uniform restrict image2D secondLayer;
layout(rgba32f, binding = IMAGE_THIRD) uniform restrict image2D thirdLayer;
layout(std430, binding = STORAGE_COUNTERS) restrict buffer CounterBuffer {
    Counters counters;
};
layout(std430, binding = STORAGE_PATCHES) restrict readonly buffer PatchBuffer {
    uvec2 patchCorners[];
};

const Counters NO_COUNTS = Counters(0u, 0u, 0u, 0u, 0u, 0, 0);

// How many samples the pixel has.
float countAt(uvec2 pixel) {
    return imageLoad(accumulation, ivec2(pixel)).a;
}

// A patch at the picture's edge has fewer pixels. Returns whether it has this one.
bool findPixel(uvec2 corner, uint index, out uvec2 pixel) {
    uvec2 extent = min(frame.size - corner, PATCH_SIDE);
    uint row = uint((float(index) + 0.5) / float(max(extent.x, 1u)));
    pixel = corner + uvec2(index - row * extent.x, row);
    return index < extent.x * extent.y;
}

// After many samples a step is smaller than the mean's last bit. Rounding at random, in proportion, keeps it in.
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

// A macro, because GLSL 4.30 cannot pass an image's format to a function.
#define ADD_TO_LAYER(layer, pixel, value, count) \
    imageStore(layer, ivec2(pixel), meanWith(imageLoad(layer, ivec2(pixel)), count, value))

void report(Counters tally) {
    if (tally.rays > 0u) atomicAdd(counters.rays, tally.rays);
    if (tally.discarded > 0u) atomicAdd(counters.discarded, tally.discarded);
    if (tally.unfinished > 0u) atomicAdd(counters.unfinished, tally.unfinished);
    if (tally.surveyed == 0u) return;
    atomicAdd(counters.surveyed, tally.surveyed);
    atomicAdd(counters.logDistances, tally.logDistances);
    atomicAdd(counters.logRadiances, tally.logRadiances);
}
