// Prepares the input of the wavelet filter: a signal with its variance in alpha. The signal is either the light divided
// by the albedo, or the catchers' shadows.
#include "develop/step.glsl"

vec4 shadowAt(ivec2 pixel) {
    vec4 around = vec4(0.0);
    for (int i = 0; i < 9; ++i) around += at(matteLayers, LAYER_MATTE, pixel + ivec2(i % 3, i / 3) - 1);
    float share = litShare(around);
    vec4 own = at(matteLayers, LAYER_MATTE, pixel);
    // The variance is that of a binomial distribution, as if each sample were either fully lit or fully shadowed.
    return vec4(vec3(own.w > 0.0 ? litShare(own) : share),
                abs(share * (1.0 - share)) / max(at(matteLayers, LAYER_BACKDROP, pixel).a, 1.0));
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
