// One level of an edge-avoiding a-trous wavelet filter (Dammertz et al. 2010), which carries the variance along and
// mixes only what differs by no more than that explains (Schied et al. 2017).
#include "develop/step.glsl"

// How depth changes from pixel to pixel, on the side where no edge is.
vec2 depthSlope(ivec2 pixel, float depth) {
    vec2 after = vec2(at(surfaceLayers, LAYER_NORMAL, pixel + ivec2(1, 0)).w,
                      at(surfaceLayers, LAYER_NORMAL, pixel + ivec2(0, 1)).w) -
                 depth;
    vec2 before = depth - vec2(at(surfaceLayers, LAYER_NORMAL, pixel - ivec2(1, 0)).w,
                               at(surfaceLayers, LAYER_NORMAL, pixel - ivec2(0, 1)).w);
    return mix(before, after, lessThan(abs(after), abs(before)));
}

vec4 develop(ivec2 pixel, int stride) {
    vec4 own = at(firstInput, pixel);
    vec4 shape = at(surfaceLayers, LAYER_NORMAL, pixel);
    vec3 albedo = surfaceColor(pixel);
    vec2 slope = depthSlope(pixel, shape.w);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < 25; ++i) {
        ivec2 tap = ivec2(i % 5, i / 5) - 2;
        ivec2 other = pixel + stride * tap;
        vec4 value = at(firstInput, other);
        vec4 apart = at(surfaceLayers, LAYER_NORMAL, other) - shape;
        vec3 tint = (surfaceColor(other) - albedo) / (surfaceColor(other) + albedo);
        vec3 difference = value.rgb - own.rgb;
        float rise = dot(slope, vec2(stride * tap));
        // A near neighbour's noise counts, so that a firefly spreads. A far one's would print copies of highlights.
        float variance = mix(own.a, value.a, 0.5 / float(stride * stride));
        float distance = 0.4 * float(tap.x * tap.x + tap.y * tap.y) + 20.0 * dot(apart.xyz, apart.xyz) +
                         0.5 * abs(apart.w - rise) / (abs(rise) + 0.02 * shape.w + 1e-30) + 4.0 * dot(tint, tint) +
                         0.35 * sqrt(meanOf(difference * difference) / (variance + 1e-30));
        float weight = other == clamp(other, ivec2(0), imageSize(result) - 1) ? exp(-distance) : 0.0;
        sum += weight * vec4(value.rgb, weight * value.a);
        total += weight;
    }
    // The levels before have made the neighbours alike, so less noise cancels than if they were independent.
    return vec4(sum.rgb, 1.5 * sum.a / total) / total;
}
