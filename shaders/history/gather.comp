// The history's first step. It makes a frame of the present samples alone, and measures how well that matches the past
// frame under each curvature.
#include "history/motion.glsl"

layout(rgba32f) uniform writeonly image2DArray present;
layout(rgba32f) uniform writeonly image2D mismatches;
uniform sampler2DArray partLayers;

uniform bool hasWideFilter;
uniform float share;  // Of the pixels that have got a path.
// These scale how fast a sample's weight falls with distance. Light is noisier than cues, so it is gathered more
// widely.
const float CUE_FALLOFF = 0.55;
const float PATH_FALLOFF = 0.5;

// How much a wrong albedo and a wrong normal speak against a curvature, compared with wrong sharp light.
const float TINT_MISMATCH = 50.0;
const float SHAPE_MISMATCH = 0.3;

struct Frame {
    vec4 direct;
    vec4 indirect;
    vec4 tint;
    vec4 shape;
    vec4 sharp;
    vec3 roughColor;  // The colour of the surfaces that the paths have hit.
};

// Each sample counts for all the pixels around it, by its distance from their middles. One sample a pixel then already
// gives smooth edges. The mean of many samples is smooth by itself, so it counts for its own pixel only.
float distanceOf(vec2 offset, float samples) {
    float narrowness = hasWideFilter ? 2.2 : 6.0;
    return min(narrowness * samples * dot(offset, offset), 40.0);
}

float distanceOf(ivec2 other, ivec2 pixel, float samples) {
    return distanceOf(vec2(other - pixel) + at(cueLayers, LAYER_PLACE, other).zw, samples);
}

Frame gatherAround(ivec2 pixel) {
    Frame sum = Frame(vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec3(0.0));
    // Where paths are sparse, it takes a wider look to find one.
    int side = share < 0.25 ? 5 : 3;
    float pathFalloff = PATH_FALLOFF * min(4.0 * share, 1.0);
    for (int i = 0; i < side * side; ++i) {
        ivec2 other = pixel + tapOf(i, side);
        vec4 light = at(lightLayer, other);
        vec4 tint = at(cueLayers, LAYER_TINT, other);
        vec3 sampled = at(cueLayers, LAYER_SAMPLED, other).rgb;
        float distance = distanceOf(other, pixel, tint.a);

        // Extra walks are spread evenly over the pixel, so their mean lies at its middle.
        vec4 fine = at(cueLayers, LAYER_FINE_TINT, other);
        float weight =
            fine.a * exp(-CUE_FALLOFF * (fine.a > tint.a ? distanceOf(vec2(other - pixel), fine.a) : distance));
        sum.tint += weight * vec4(fine.rgb, 1.0);
        sum.shape += weight * at(cueLayers, LAYER_SHAPE, other);
        sum.sharp += weight * vec4(at(cueLayers, LAYER_FINE_SHARP, other).rgb, 1.0);

        weight = light.a * exp(-pathFalloff * distance);
        vec3 direct =
            max(at(partLayers, LAYER_EMISSION, other).rgb + at(partLayers, LAYER_DIRECT, other).rgb - sampled, 0.0);
        sum.direct += weight * vec4(direct, 1.0);
        sum.indirect += weight * vec4(max(light.rgb - sampled - direct, 0.0), 1.0);
        sum.roughColor += weight * colorOf(tint.rgb);
    }
    sum.direct.rgb /= sum.roughColor + 1e-30;
    sum.indirect.rgb /= sum.roughColor + 1e-30;
    sum.roughColor /= sum.direct.a + 1e-30;
    sum.tint.rgb /= sum.tint.a + 1e-30;
    sum.shape /= sum.tint.a + 1e-30;
    sum.sharp.rgb /= sum.sharp.a + 1e-30;
    return sum;
}

void gatherMatte(ivec2 pixel) {
    vec4 backdrop = vec4(0.0);
    vec2 coverage = vec2(0.0);
    vec4 shadow = vec4(0.0);
    for (int i = 0; i < 9; ++i) {
        ivec2 other = pixel + tapOf(i, 3);
        vec4 behind = at(matteLayers, LAYER_BACKDROP, other);
        vec4 matte = at(matteLayers, LAYER_MATTE, other);
        float distance = distanceOf(other, pixel, behind.a);
        float weight = behind.a * exp(-CUE_FALLOFF * distance);
        backdrop += weight * vec4(behind.rgb, 1.0);
        coverage += weight * matte.xy;
        shadow += behind.a * exp(-PATH_FALLOFF * distance) * matte;
    }
    imageStore(present, ivec3(pixel, SHADOW), vec4(vec3(litShare(shadow)), shadow.y));
    imageStore(present, ivec3(pixel, BACKDROP), backdrop / (backdrop.a + 1e-30));
    imageStore(present, ivec3(pixel, COVERAGE), vec4(coverage / (backdrop.a + 1e-30), 0.0, 0.0));
}

vec4 mismatchesOf(ivec2 pixel, Origin origin, Frame now) {
    float sharpParallax = at(cueLayers, LAYER_SHARP, pixel).a;
    float surfaceParallax = at(cueLayers, LAYER_SAMPLED, pixel).a;
    vec4 mismatches = vec4(0.0);
    for (int i = 0; i < 4 && sharpParallax + surfaceParallax > 0.01; ++i) {
        vec3 sharp = pastAt(SHARP, placeOf(origin, CURVATURE_FACTORS[i] * sharpParallax)).rgb;
        sharp = (sharp - now.sharp.rgb) /
                (meanOf(abs(sharp) + now.sharp.rgb + (now.direct + now.indirect).rgb * now.tint.rgb) + 1e-18);
        vec2 place = placeOf(origin, CURVATURE_FACTORS[i] * surfaceParallax);
        vec3 tint = pastAt(TINT, place).rgb - now.tint.rgb;
        vec3 normal = pastAt(SHAPE, place).xyz - now.shape.xyz;
        mismatches[i] = dot(sharp, sharp) + TINT_MISMATCH * dot(tint, tint) + SHAPE_MISMATCH * dot(normal, normal);
    }
    return mismatches;
}

void main() {
    ivec2 pixel = ownPixel();
    Origin origin = originOf(pixel);
    Frame now = gatherAround(pixel);
    imageStore(present, ivec3(pixel, STATE), vec4(now.roughColor, 0.0));  // The next step replaces this.
    imageStore(present, ivec3(pixel, DIRECT), now.direct);
    imageStore(present, ivec3(pixel, INDIRECT), now.indirect);
    imageStore(present, ivec3(pixel, TINT), now.tint);
    imageStore(present, ivec3(pixel, SHAPE), now.shape);
    imageStore(present, ivec3(pixel, SHARP), now.sharp);
    if (hasMatte) gatherMatte(pixel);
    imageStore(mismatches, pixel, mismatchesOf(pixel, origin, now));
}
