// The finished picture, premultiplied: the light, the background dimmed by the catchers' shadows, and alpha.
#include "develop/step.glsl"

vec4 develop(ivec2 pixel, int options) {
    bool isDenoised = (options & COMPOSE_DENOISED) != 0;
    vec3 light = isDenoised ? at(firstInput, pixel).rgb : at(lightLayer, pixel).rgb;
    if ((options & COMPOSE_MATTE) == 0) return vec4(light, 1.0);
    vec4 matte = at(matteLayer, pixel);
    float lit = isDenoised ? at(secondInput, pixel).r : litShare(matte);
    float alpha = (options & COMPOSE_ALPHA) != 0 ? saturate(matte.x + matte.y * (1.0 - lit)) : 1.0;
    // A denoiser spreads a trace of light past an object's outline.
    return vec4((alpha < 1.0 && matte.x == 0.0 ? vec3(0.0) : light) + lit * at(backdropLayer, pixel).rgb, alpha);
}
