// The history's fourth step, which runs several times with a doubling stride. It is one level of an edge-avoiding
// a-trous filter like kernels/denoise_filter.comp, with fewer taps, since it runs in every frame and has less to do.
#include "history/frames.glsl"

uniform sampler2DArray joined;
uniform sampler2DArray signals;  // Each has its variance in alpha.
layout(rgba32f) uniform writeonly image2DArray filtered;
uniform int stride;

// How much a difference in value keeps pixels apart, for each signal. Indirect light has few real edges.
const vec3 EDGE_STOPPING = vec3(2.0, 0.5, 2.0);
// How little a neighbour counts that is much brighter on the display. A small highlight is as surprising as a firefly,
// and has enough light to stain a whole object if it is spread like one.
const vec3 GLARE_STOPPING = vec3(4.0, 0.3, 0.0);

vec4 filteredAt(int signal, ivec2 pixel) {
    vec4 own = at(signals, signal, pixel);
    vec4 shape = at(joined, SHAPE, pixel);
    vec3 color = colorOf(at(joined, TINT, pixel).rgb);
    // A very noisy pixel at an edge, which has no neighbours that are quite like it, takes what it can get.
    float strictness = 1.0 / (1.0 + 2.5 * sqrt(own.a / (squaredLength(own.rgb) + own.a + 1e-30)));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < 9; ++i) {
        ivec2 tap = tapOf(i, 3);
        ivec2 other = pixel + stride * tap;
        vec4 value = at(signals, signal, other);
        vec4 apart = at(joined, SHAPE, other) - shape;
        // A near neighbour's noise counts, so that a firefly spreads. A far one's would print copies of highlights.
        float variance = mix(own.a, value.a, 0.4 / float(stride));
        float significance = squaredLength(value.rgb - own.rgb) / (3.0 * variance + 1e-30);
        float unlikeness = 15.0 * squaredLength(apart.xyz) +
                           2.0 * abs(apart.w) / (float(stride) * abs(shape.w) + 1e-30) +
                           4.0 * contrastOf(color, colorOf(at(joined, TINT, other).rgb));
        float distance = 0.25 * dot(vec2(tap), vec2(tap)) + strictness * unlikeness +
                         EDGE_STOPPING[signal] * (0.2 * sqrt(significance) + 0.04 * significance);
        float weight = other == clamp(other, ivec2(0), imageSize(filtered).xy - 1) ? exp(-distance) : 0.0;
        float glare = max(meanOf(color * (value.rgb - own.rgb)), 0.0) / (1.0 / exposure + meanOf(color * own.rgb));
        weight /= 1.0 + GLARE_STOPPING[signal] * glare;
        sum += weight * vec4(value.rgb, weight * value.a);
        total += weight;
    }
    // The steps before have made the neighbours alike, so less noise cancels than if they were independent.
    return vec4(sum.rgb, 1.5 * sum.a / total) / total;
}

void main() {
    ivec2 pixel = ownPixel();
    for (int signal = 0; signal < signalCount(); ++signal)
        imageStore(filtered, ivec3(pixel, signal), filteredAt(signal, pixel));
}
