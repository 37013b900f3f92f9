// Prepares the input of the wavelet filter: a signal with its variance in alpha. The signal is either the light divided
// by the albedo, or the catchers' shadows.
#include "develop/step.glsl"

// The variance comes from how neighbours differ. It takes the product of a step to the right and a step down, so that
// a level or upright edge of the shadow does not count as noise.
vec4 shadowAt(ivec2 pixel) {
    vec4 around = vec4(0.0);
    float spread = 0.0;
    for (int i = 0; i < 25; ++i) {
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        vec4 one = at(matteLayers, LAYER_MATTE, pixel + offset);
        vec4 next = at(matteLayers, LAYER_MATTE, pixel + offset + ivec2(1, 0));
        vec4 below = at(matteLayers, LAYER_MATTE, pixel + offset + ivec2(0, 1));
        around += one;
        spread += one.y * abs((litShare(one) - litShare(next)) * (litShare(one) - litShare(below)));
    }
    vec4 own = at(matteLayers, LAYER_MATTE, pixel);
    float coverage = own.w > 0.0 ? own.y : 0.0;
    return vec4(litShare(own.w > 0.0 ? own : around), coverage, 0.0,
                spread / max(around.y, 1e-6) / max(coverage, 0.02));
}

vec4 lightAt(ivec2 pixel) {
    float variance = 0.0;
    for (int i = 0; i < 25; ++i) {
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        vec3 error = errorAt(pixel + offset) / surfaceColor(pixel + offset);
        variance += float((3 - abs(offset.x)) * (3 - abs(offset.y))) / 81.0 * meanOf(error * error);
    }
    vec3 light = max(at(lightLayer, pixel).rgb - at(sparedLight, pixel).rgb, 0.0);
    return vec4(light / surfaceColor(pixel), min(variance, FAR));
}

vec4 develop(ivec2 pixel, int ofShadows) {
    return ofShadows != 0 ? shadowAt(pixel) : lightAt(pixel);
}
