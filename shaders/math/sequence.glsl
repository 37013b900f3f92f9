// Random and low-discrepancy numbers. There is no generator state: each number is a pure function of its index and
// seed.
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

// Maps the top 24 bits to a float in [0, 1).
float unitFloat(uint bits) {
    return float(int(bits >> 8)) / 16777216.0;
}

// Flips each bit by a hash of the bits below it. Applied to a bit-reversed number, this is Owen scrambling (Laine and
// Karras 2011, with the constants of Vegdahl 2021).
uint scrambleUpwards(uint x, uint seed) {
    x ^= x * 0x3d20adeau;
    x += seed;
    x *= (seed >> 16) | 1u;
    x ^= x * 0x05526c56u;
    return x ^ (x * 0x53a22864u);
}

// The second dimension of the Sobol sequence, bit-reversed. Its generator matrix is Pascal's triangle modulo 2, which
// factors into five butterfly steps.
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

// Returns point `index` of an Owen-scrambled 2D Sobol sequence. The seed also shuffles the order of the points, which
// decorrelates the pairs of dimensions that one path uses (Burley 2020). `shift` is a digital shift (an XOR), given
// bit-reversed.
vec2 sobol2(uint index, uint seed, uvec2 shift) {
    uint i = shuffledIndex(index, seed);
    uvec2 scrambled = uvec2(scrambleUpwards(i, hash(seed)), scrambleUpwards(reversedSobolY(i), hash(~seed)));
    uvec2 bits = bitfieldReverse(scrambled ^ shift);
    return vec2(unitFloat(bits.x), unitFloat(bits.y));
}

vec2 sobol2(uint index, uint seed) {
    return sobol2(index, seed, uvec2(0u));
}

// The Morton code of a pixel.
uint zOrder(uvec2 p) {
    p = (p | p << 8) & 0x00ff00ffu;
    p = (p | p << 4) & 0x0f0f0f0fu;
    p = (p | p << 2) & 0x33333333u;
    p = (p | p << 1) & 0x55555555u;
    return p.x | p.y << 1;
}

// Returns sample `index` of the pixel whose Morton code is `place`. All pixels share one sequence, and each applies its
// own digital shift. The shifts are Sobol points too, so the errors of neighbouring pixels tend to cancel, which gives
// blue noise at low sample counts (Ahmed and Wonka 2020).
vec2 pixelSample(uint index, uint place, uint seed) {
    uint j = shuffledIndex(place, seed * 0x9e3779b9u);
    return sobol2(index, seed, uvec2(j, reversedSobolY(j)));
}

// Returns true with the given probability. The random number u is then rescaled to [0, 1), so that it can be used again
// and stays stratified.
bool choose(float probability, inout float u) {
    bool below = u < probability;
    u = min(below ? u / probability : (u - probability) / (1.0 - probability), BELOW_ONE);
    return below;
}

// Picks one of four options whose probabilities sum to 1, and rescales u in the same way. The result is 1 in the chosen
// component and 0 in the others.
vec4 choose(vec4 probabilities, inout float u) {
    vec4 ends = vec4(probabilities.x, probabilities.x + probabilities.y, sumOf(probabilities.xyz), 0.0);
    ends.w = ends.z + probabilities.w;
    u *= ends.w * BELOW_ONE;  // Rounding must not select a last option whose probability is 0.
    vec4 begins = vec4(0.0, ends.xyz);
    vec4 chosen = step(begins, vec4(u)) - step(ends, vec4(u));
    u = min((u - dot(chosen, begins)) / dot(chosen, probabilities), BELOW_ONE);
    return chosen;
}
