// Rebuilds the distributions for path guiding. For each cell of the hash grid, it turns the histogram that the training
// samples have accumulated into the quadtree of probabilities that light/guide.glsl samples.
#include "light/guide.glsl"

layout(local_size_x = 8) in;
layout(rgba32ui) uniform writeonly uimageBuffer table;
// Totals from which the host decides whether guiding pays. x counts the training samples in the cells that have enough
// of them. y is the same count, with each cell weighted by the fraction of its light that comes from a few bright
// directions.
layout(std430) buffer Totals {
    uvec2 visits;
};

float weights[GUIDE_BINS];

void store(uint index, vec4 values) {
    imageStore(table, int(index), floatBitsToUint(values));
}

// Stores the cell's quadtree from the leaves up to the root. Each level is summed into `weights` in place, which
// overwrites the histogram.
void storeTree(uint cell, float scale) {
    for (uint level = GUIDE_LEVELS; level-- > 0u;) {
        for (uint i = 0u; i < 1u << 2u * level; ++i) {
            uvec2 p = uvec2(i & ((1u << level) - 1u), i >> level);
            uint first = 2u * (p.y * GUIDE_SIDE + p.x);
            vec4 children = vec4(weights[first], weights[first + 1u], weights[first + GUIDE_SIDE],
                                 weights[first + GUIDE_SIDE + 1u]);
            store(guideNodeIndex(cell, level, p), children * scale);
            weights[p.y * GUIDE_SIDE + p.x] = sumOf(children);
        }
    }
}

// Blurs the histogram along its rows if `stride` is 1, or along its columns if it is GUIDE_SIDE. A bin can be too dark
// by chance, or because the light's direction varies across the cell. Without the blur, the rare samples that find
// light in such a bin would become fireflies.
void blur(uint stride, float amount) {
    for (uint line = 0u; line < GUIDE_SIDE; ++line) {
        uint i = line * GUIDE_SIDE / stride;
        float before = weights[i];
        float here = before;
        for (uint k = 1u; k <= GUIDE_SIDE; ++k, i += stride) {
            float after = k < GUIDE_SIDE ? weights[i + stride] : here;
            weights[i] = here + amount * (before + after - 2.0 * here);
            before = here;
            here = after;
        }
    }
}

uint countOf(uint cell) {
    return imageLoad(guideSums, int(guideCountIndex(cell))).x;
}

// Builds and stores the distribution of a cell that has `count` training samples. Returns the cell's header, which
// holds the `share`, `radiance` and `shadowChance` of the struct Guide.
vec3 buildDistribution(uint cell, float count) {
    float total = 0.0;
    for (uint i = 0u; i < GUIDE_BINS; ++i)
        total += weights[i] = float(imageLoad(guideSums, int(cell * GUIDE_BINS + i)).x);
    float amount = min(8.0 * inversesqrt(count), 1.0 / 3.0);
    blur(1u, amount);
    blur(GUIDE_SIDE, amount);

    // `even` is the weight that a bin would have under uniform light. Part of it is subtracted from every bin, because
    // BSDF sampling already handles uniform light well.
    float even = total * GUIDE_BIN_AREA / PI;
    float kept = 0.0;
    float prominent = 0.0;
    for (uint i = 0u; i < GUIDE_BINS; ++i) {
        prominent += max(weights[i] - 5.0 * even, 0.0);
        kept += weights[i] = max(weights[i] - 0.1 * even, 0.0);
    }
    storeTree(cell, 1.0 / kept);
    float trust = total > 0.0 ? count / (count + 300.0) / total : 0.0;
    atomicAdd(visits.x, uint(count));
    atomicAdd(visits.y, uint(count * prominent * trust));

    // Fewer shadow rays are traced where direct light is weak compared with indirect light. The term 8 / count keeps
    // them until enough samples have shown that this is so.
    float direct = float(imageLoad(guideSums, int(guideCountIndex(cell) + 1u)).x) / max(total, 1.0) + 8.0 / count;
    return vec3(min(kept, 0.75 * total) * trust, total / count, clamp(1.2 * sqrt(direct), 0.05, 1.0));
}

// Most cells have too few samples, and only get a header that turns guiding off. Each lane skips ahead to its next cell
// that has enough, so that the lanes run the expensive buildDistribution at the same time.
void main() {
    uint cell = gl_GlobalInvocationID.x * GUIDE_CELLS_PER_LANE;
    for (uint end = cell + GUIDE_CELLS_PER_LANE; cell < end; ++cell) {
        for (; cell < end && countOf(cell) < 32u; ++cell) store(cell * GUIDE_TEXELS, vec4(0.0, 0.0, 1.0, 0.0));
        if (cell < end) store(cell * GUIDE_TEXELS, vec4(buildDistribution(cell, float(countOf(cell))), 0.0));
    }
}
