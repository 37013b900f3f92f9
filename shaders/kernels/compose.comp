// The darkroom's last step: combines the light, denoised or not, with the catchers' shadows and with alpha.
#include "develop/step.glsl"

uniform vec3 solid;

vec4 develop(ivec2 pixel, int options) {
    bool isDenoised = (options & COMPOSE_DENOISED) != 0;
    vec3 light = isDenoised ? at(firstInput, pixel).rgb : at(lightLayer, pixel).rgb;
    if ((options & COMPOSE_MATTE) == 0) return vec4(light, 1.0);
    float lit = isDenoised ? at(secondInput, pixel).r : litShare(at(matteLayers, LAYER_MATTE, pixel));
    return composed(pixel, light, lit, (options & COMPOSE_ALPHA) != 0, solid);
}
