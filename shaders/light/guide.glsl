// Path guiding. A spatial hash grid learns the directional distribution of incident light in each cell, and paths
// sample it to find bright directions more often (after Mueller, Gross and Novak 2017). Part of the uniform component
// is subtracted, because BSDF sampling handles that well. Cells whose hashes collide share one distribution, which adds
// noise but no bias.
//
// A cell's hemisphere is projected onto the unit disc, and a square grid of bins covers that disc. A uniform density
// over the disc is thus a cosine-weighted density over directions. In `guideTable`, each cell has a header texel (the
// share, radiance and shadowChance of `Guide`) followed by a quadtree of probabilities.
#include "math/sequence.glsl"
#include "math/warps.glsl"
#include "shared/bindings.glsl"

uniform usamplerBuffer guideTable;
// The training sums, in fixed point so that the order of the atomic additions does not matter. The bins of all cells
// come first, followed by two words for each cell: its number of samples and its sum of direct light.
layout(r32ui) uniform uimageBuffer guideSums;

const float GUIDE_UNIT = 64.0;  // The fixed-point value of a radiance of frame.guideRadiance.
const float GUIDE_BIN_AREA = 4.0 / float(GUIDE_BINS);

uint guideCountIndex(uint cell) {
    return GUIDE_CELLS * GUIDE_BINS + 2u * cell;
}

// Returns the texel that holds the four child probabilities of quadtree node `p`, with x varying fastest. A level is
// 2^level nodes wide.
uint guideNodeIndex(uint cell, uint level, uvec2 p) {
    return cell * GUIDE_TEXELS + 1u + (0x55u >> (8u - 2u * level)) + (p.y << level) + p.x;
}

vec4 fetchGuide(uint index) {
    return uintBitsToFloat(texelFetch(guideTable, int(index)));
}

struct Guide {
    uint cell;
    mat3 axes;           // The world-space frame of the cell's hemisphere.
    float share;         // The fraction of diffuse samples that the guide should draw.
    float radiance;      // The mean radiance found by rays scattered from here, scaled as in GUIDE_UNIT.
    float shadowChance;  // The probability of tracing a shadow ray from here.
};

// Looks up the cell for a surface point. Cells grow with distance from the camera. The quantised normal is part of the
// key, so that surfaces facing different ways get different cells.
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

// Returns a world-space direction, or zero if the sample falls in a part of a bin that lies outside the disc.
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

// `local` is a direction in the frame Guide::axes.
uvec2 guideBin(vec3 local) {
    return uvec2(ivec2(clamp((local.xy + 1.0) * (0.5 * float(GUIDE_SIDE)), 0.0, float(GUIDE_SIDE - 1u))));
}

float guidePdf(Guide guide, vec3 local) {
    uvec2 bin = guideBin(local);
    vec4 children = fetchGuide(guideNodeIndex(guide.cell, GUIDE_LEVELS - 1u, bin >> 1));
    vec2 row = (bin.y & 1u) == 0u ? children.xy : children.zw;
    return ((bin.x & 1u) == 0u ? row.x : row.y) * max(local.z, 0.0) / GUIDE_BIN_AREA;
}

// Records where to credit the light that a sampled direction finds later, and with what weight.
struct TrainingSample {
    uint sum;      // An index into guideSums.
    float weight;  // Converts a contribution to the pixel into fixed-point units; 0 disables training.
};

const TrainingSample NO_TRAINING = TrainingSample(0u, 0.0);

// Contributions to the pixel include the path's throughput, so it is divided out here to recover the incident radiance.
// That radiance is then multiplied by `weight`.
TrainingSample trainingSampleFor(uint sum, float weight, vec3 throughput) {
    return meanOf(throughput) > 1e-12
               ? TrainingSample(sum, weight / meanOf(throughput) * GUIDE_UNIT / frame.guideRadiance)
               : NO_TRAINING;
}

// `pdf` is the density with which the direction was actually sampled. To save atomic operations, only a random one in
// eight samples updates the cell's count, and it adds 8.
TrainingSample indirectTrainingSample(Guide guide, vec3 local, float pdf, vec3 throughput, uint noise) {
    if ((noise & 7u) == 0u) imageAtomicAdd(guideSums, int(guideCountIndex(guide.cell)), 8u);
    uvec2 bin = guideBin(local);
    return trainingSampleFor(guide.cell * GUIDE_BINS + bin.y * GUIDE_SIDE + bin.x, cosinePdf(local.z) / pdf,
                             throughput);
}

TrainingSample directTrainingSample(Guide guide, vec3 throughput) {
    return trainingSampleFor(guideCountIndex(guide.cell) + 1u, 1.0, throughput);
}

// Adds a contribution to the sums. The random number u rounds it stochastically to an integer.
void train(TrainingSample trainingSample, vec3 contribution, float u) {
    float amount = min(trainingSample.weight * meanOf(contribution), 1e6) + u;
    if (trainingSample.weight > 0.0 && amount >= 1.0)
        imageAtomicAdd(guideSums, int(trainingSample.sum), uint(int(amount)));
}
