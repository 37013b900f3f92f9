// The darkroom's last step: combines the light, denoised or not, with the catchers' shadows and with alpha.
#include "develop/step.glsl"

uniform vec3 solid;

// A denoiser must not invent a shadow where the samples around show none: a white backdrop stays pure white.
float denoisedShare(ivec2 pixel) {
    vec2 range = vec2(FAR, 0.0);
    for (int i = 0; i < 25; ++i) {
        float share = litShare(at(matteLayers, LAYER_MATTE, pixel + ivec2(i % 5, i / 5) - 2));
        range = vec2(min(range.x, share), max(range.y, share));
    }
    return clamp(at(secondInput, pixel).r, range.x, range.y);
}

vec4 develop(ivec2 pixel, int options) {
    bool isDenoised = (options & COMPOSE_DENOISED) != 0;
    vec3 light = isDenoised ? at(firstInput, pixel).rgb : at(lightLayer, pixel).rgb;
    if ((options & COMPOSE_MATTE) == 0) return vec4(light, 1.0);
    float lit = isDenoised ? denoisedShare(pixel) : litShare(at(matteLayers, LAYER_MATTE, pixel));
    return composed(pixel, light, lit, (options & COMPOSE_ALPHA) != 0, solid);
}
