// Random and low-discrepancy numbers. Nothing has state: a number depends only on what indexes it.
#include "math/common.glsl"

// The "lowbias32" mixer of Chris Wellons.
uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

uint hash(uint a, uint b) {
    return hash(a + 0x9e3779b9u * (b + 1u));
}

// In [0, 1).
float unitFloat(uint bits) {
    return float(int(bits >> 8)) / 16777216.0;
}

// Each bit is flipped by a hash of the bits below it: Owen's scrambling of the reversed number
// (Laine and Karras 2011, with the constants of Vegdahl 2021).
uint scrambleUpwards(uint x, uint seed) {
    x ^= x * 0x3d20adeau;
    x += seed;
    x *= (seed >> 16) | 1u;
    x ^= x * 0x05526c56u;
    return x ^ (x * 0x53a22864u);
}

// Sobol's second dimension, bit-reversed. Its matrix is Pascal's triangle, which factors into five butterflies.
uint reversedSobolY(uint index) {
    index ^= (index >> 1) & 0x55555555u;
    index ^= (index >> 2) & 0x33333333u;
    index ^= (index >> 4) & 0x0f0f0f0fu;
    index ^= (index >> 8) & 0x00ff00ffu;
    return index ^ (index >> 16);
}

uint shuffledIndex(uint index, uint seed) {
    return bitfieldReverse(scrambleUpwards(bitfieldReverse(index), seed));
}

// Point `index` of an Owen-scrambled Sobol sequence. Each seed has its own order too, so that the pairs of
// dimensions of one path are unrelated (Burley 2020).
// `shift` is a digital shift, bit-reversed.
vec2 sobol2(uint index, uint seed, uvec2 shift) {
    uint i = shuffledIndex(index, seed);
    uvec2 scrambled = uvec2(scrambleUpwards(i, hash(seed)), scrambleUpwards(reversedSobolY(i), hash(~seed)));
    uvec2 bits = bitfieldReverse(scrambled ^ shift);
    return vec2(unitFloat(bits.x), unitFloat(bits.y));
}

vec2 sobol2(uint index, uint seed) {
    return sobol2(index, seed, uvec2(0u));
}

uint zOrder(uvec2 p) {
    p = (p | p << 8) & 0x00ff00ffu;
    p = (p | p << 4) & 0x0f0f0f0fu;
    p = (p | p << 2) & 0x33333333u;
    p = (p | p << 1) & 0x55555555u;
    return p.x | p.y << 1;
}

// Sample `index` of the pixel at `place` in Z order. Pixels share one sequence, each with a digital shift of its own.
// The shifts are Sobol points too, so neighbours err in opposite ways and early noise is blue (Ahmed and Wonka 2020).
vec2 pixelSample(uint index, uint place, uint seed) {
    uint j = shuffledIndex(place, seed * 0x9e3779b9u);
    return sobol2(index, seed, uvec2(j, reversedSobolY(j)));
}

// Is u below `probability`? Stretches u back over [0, 1), so that what it picks next stays stratified.
bool choose(float probability, inout float u) {
    bool below = u < probability;
    u = min(below ? u / probability : (u - probability) / (1.0 - probability), BELOW_ONE);
    return below;
}

// As above, among four probabilities that sum to 1. Returns 1 in the chosen place and 0 in the others.
vec4 choose(vec4 probabilities, inout float u) {
    vec4 ends = vec4(probabilities.x, probabilities.x + probabilities.y, sumOf(probabilities.xyz), 0.0);
    ends.w = ends.z + probabilities.w;
    u *= ends.w * BELOW_ONE;  // rounding must not reach an empty last place
    vec4 begins = vec4(0.0, ends.xyz);
    vec4 chosen = step(begins, vec4(u)) - step(ends, vec4(u));
    u = min((u - dot(chosen, begins)) / dot(chosen, probabilities), BELOW_ONE);
    return chosen;
}
