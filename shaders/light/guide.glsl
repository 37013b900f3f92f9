// Path guiding: a hash grid learns from which directions light reaches each place, and paths are sent there more
// often (after Mueller, Gross and Novak 2017). Part of the even glow is left out, because material
// sampling finds that. Cells that collide just share what they learn: that costs noise, never bias.
//
// A cell's directions are a square of bins over the disc under its hemisphere, where density by area is density by
// cosine. In `guideTable` it has a header, as in `Guide`, and then a quadtree of probabilities.
#include "math/sequence.glsl"
#include "math/warps.glsl"
#include "shared/bindings.glsl"

layout(binding = UNIT_GUIDE) uniform usamplerBuffer guideTable;
// In fixed point, so that the order of adding does not matter: each cell's bins, then each one's count of samples
// and sum of direct light.
layout(r32ui, binding = IMAGE_GUIDE_SUMS) uniform uimageBuffer guideSums;

const float GUIDE_UNIT = 64.0;  // a radiance of frame.guideRadiance, in the sums
const float GUIDE_BIN_AREA = 4.0 / float(GUIDE_BINS);

uint guideCountIndex(uint cell) {
    return GUIDE_CELLS * GUIDE_BINS + 2u * cell;
}

// The four children of node `p` of a level, which is 2^level nodes wide: x, then y.
uint guideNodeIndex(uint cell, uint level, uvec2 p) {
    return cell * GUIDE_TEXELS + 1u + (0x55u >> (8u - 2u * level)) + (p.y << level) + p.x;
}

vec4 fetchGuide(uint index) {
    return uintBitsToFloat(texelFetch(guideTable, int(index)));
}

struct Guide {
    uint cell;
    mat3 axes;           // of its hemisphere, in the world
    float share;         // of the samples that it should draw
    float radiance;      // the mean that arrives by bounce rays, in guide units
    float shadowChance;  // how many of its shadow rays are worth tracing
};

// Cells grow with their distance from the camera. Surfaces that face different ways do not share one.
Guide guideAt(vec3 position, vec3 normal) {
    vec3 offset = (position - frame.eye) / frame.guideDistance;
    uint level = floatBitsToUint(max(maxOf(abs(offset)), 1.0)) >> 23;
    uvec3 place = uvec3(ivec3(floor(offset * uintBitsToFloat((254u - level) << 23) * 10.5 + 0.37)));
    vec3 facing = round(1.3 * normal);
    uint key = place.x * 73856093u + place.y * 19349663u + place.z * 83492791u + level * 2654435761u;
    uint cell = hash(key + uint(dot(facing + 1.0, vec3(1.0, 3.0, 9.0)))) % GUIDE_CELLS;
    vec3 header = frame.guiding != 0u ? fetchGuide(cell * GUIDE_TEXELS).xyz : vec3(0.0, 0.0, 1.0);
    return Guide(cell, frameAround(normalize(facing)), header.x, header.y, header.z);
}

// A direction in the world, or zero where a bin reaches over the disc's rim.
vec3 sampleGuide(Guide guide, vec2 u) {
    uvec2 p = uvec2(0u);
    for (uint level = 0u; level < GUIDE_LEVELS; ++level) {
        vec4 children = fetchGuide(guideNodeIndex(guide.cell, level, p));
        bool left = choose((children.x + children.z) / sumOf(children), u.x);
        vec2 column = left ? children.xz : children.yw;
        p = 2u * p + uvec2(!left, !choose(column.x / (column.x + column.y), u.y));
    }
    vec2 point = (vec2(p) + u) * (2.0 / float(GUIDE_SIDE)) - 1.0;
    return dot(point, point) < 1.0 ? guide.axes * vec3(point, sqrt(1.0 - dot(point, point))) : vec3(0.0);
}

// `local` is a direction in the guide's axes.
uvec2 guideBin(vec3 local) {
    return uvec2(ivec2(clamp((local.xy + 1.0) * (0.5 * float(GUIDE_SIDE)), 0.0, float(GUIDE_SIDE - 1u))));
}

float guidePdf(Guide guide, vec3 local) {
    uvec2 bin = guideBin(local);
    vec4 children = fetchGuide(guideNodeIndex(guide.cell, GUIDE_LEVELS - 1u, bin >> 1));
    vec2 row = (bin.y & 1u) == 0u ? children.xy : children.zw;
    return ((bin.x & 1u) == 0u ? row.x : row.y) * max(local.z, 0.0) / GUIDE_BIN_AREA;
}

// Where the light that a sampled direction finds is to be credited.
struct TrainingSample {
    uint sum;
    float weight;  // from what it adds to the picture, to guide units; 0 if there is nothing to learn
};

const TrainingSample NO_TRAINING = TrainingSample(0u, 0.0);

// For light that reaches a path whose throughput is `throughput`, and that counts `weight` times.
TrainingSample trainingSampleFor(uint sum, float weight, vec3 throughput) {
    return meanOf(throughput) > 1e-12
               ? TrainingSample(sum, weight / meanOf(throughput) * GUIDE_UNIT / frame.guideRadiance)
               : NO_TRAINING;
}

// `pdf` is the density that the direction was really drawn with. Counting one sample in eight spares the atomics.
TrainingSample indirectTrainingSample(Guide guide, vec3 local, float pdf, vec3 throughput, uint noise) {
    if ((noise & 7u) == 0u) imageAtomicAdd(guideSums, int(guideCountIndex(guide.cell)), 8u);
    uvec2 bin = guideBin(local);
    return trainingSampleFor(guide.cell * GUIDE_BINS + bin.y * GUIDE_SIDE + bin.x, cosinePdf(local.z) / pdf,
                             throughput);
}

TrainingSample directTrainingSample(Guide guide, vec3 throughput) {
    return trainingSampleFor(guideCountIndex(guide.cell) + 1u, 1.0, throughput);
}

void train(TrainingSample trainingSample, vec3 contribution, float u) {
    float amount = min(trainingSample.weight * meanOf(contribution), 1e6) + u;
    if (trainingSample.weight > 0.0 && amount >= 1.0)
        imageAtomicAdd(guideSums, int(trainingSample.sum), uint(int(amount)));
}
