// The picture: its tiles, and each pixel's running mean.
#include "math/sequence.glsl"
#include "shared/bindings.glsl"

// The mean radiance, and the number of samples in it.
layout(rgba32f, binding = IMAGE_ACCUMULATION) uniform restrict image2D accumulation;
layout(std430, binding = STORAGE_COUNTERS) restrict buffer CounterBuffer { Counters counters; };
layout(std430, binding = STORAGE_TILES) restrict readonly buffer TileBuffer { uvec2 tileCorners[]; };

// In Z order, so that pixels taken one after another lie together.
uvec2 pixelInTile(uint index) {
    uvec2 p = uvec2(index, index >> 1) & 0x55u;
    p = (p | p >> 1) & 0x33u;
    return (p | p >> 2) & 0x0fu;
}

bool isInPicture(uvec2 pixel) { return all(lessThan(pixel, frame.size)); }

// Mesa 22 gives all loops of an invocation 65,535 rounds together, and after that silently ends each one early.
// This loop has two rounds, which the compiler cannot know.
bool loopsStillRun() {
    uint rounds = 0u;
    while (true) {
        if (++rounds >= min(frame.size.x + 1u, 2u)) break;
    }
    return rounds == 2u;
}

// After many samples a step is smaller than the mean's last bit. Rounding at random, in proportion, keeps it in.
vec3 updatedMean(vec3 mean, float count, vec3 value, float u) {
    if (count == 0.0) return value;
    vec3 lastBit = uintBitsToFloat(floatBitsToUint(mean) & 0x7f800000u) * ULP;
    precise vec3 change = (value - mean) / (count + 1.0);
    precise vec3 updated = mean + (change + (u - 0.5) * lastBit * abs(sign(change)));
    return updated;
}

// A sample that is not finite counts as black, and is reported.
void accumulate(uvec2 pixel, vec3 radiance, uint noise, inout Counters tally) {
    if (!isFinite(radiance)) {
        radiance = vec3(0.0);
        ++tally.discarded;
    }
    vec4 old = imageLoad(accumulation, ivec2(pixel));
    imageStore(accumulation, ivec2(pixel), vec4(updatedMean(old.rgb, old.a, radiance, unitFloat(noise)), old.a + 1.0));
}

void report(Counters tally) {
    if (tally.rays > 0u) atomicAdd(counters.rays, tally.rays);
    if (tally.discarded > 0u) atomicAdd(counters.discarded, tally.discarded);
    if (tally.unfinished > 0u) atomicAdd(counters.unfinished, tally.unfinished);
}
