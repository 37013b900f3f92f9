// Blends the rough light and the catchers' shadows of one earlier frame into a denoised frame. It counts for as much as
// it shows the same surface, and differs by no more than noise explains. So moving shadows leave no trail, and the
// blend fades out as the number of samples grows.
#include "history/motion.glsl"

layout(rgba32f) uniform restrict image2D denoised;
layout(rgba32f) uniform restrict image2D shadows;
uniform sampler2DArray ownLight;
uniform sampler2DArray pastLight;

// The share of a pixel's variance that is left after denoising.
const float LEFT_OF_VARIANCE = 0.25;

// Returns the mean and the weight, with `value` added.
vec4 blended(vec4 sum, vec3 value, float weight, float squaredChange, float variance) {
    weight /= 1.0 + square(min(squaredChange / (LEFT_OF_VARIANCE * variance + 1e-30), 1e9));
    return vec4(mix(sum.rgb, value, weight / (sum.a + weight)), sum.a + weight);
}

void main() {
    ivec2 pixel = ownPixel();
    vec2 size = vec2(textureSize(past, 0).xy);
    vec2 place = originOf(pixel).ofSurface;
    if (place != clamp(place, vec2(0.5), size - 0.5)) return;
    vec3 tint = at(cueLayers, LAYER_FINE_TINT, pixel).rgb + 0.01;
    vec3 pastTint = resampled(past, TINT, place).rgb;
    float unlikeness = 3.0 * contrastOf(tint, pastTint) +
                       6.0 * squaredLength(pastAt(SHAPE, place).xyz - at(cueLayers, LAYER_SHAPE, pixel).xyz);
    float weight = exp(-unlikeness);
    vec4 now = at(ownLight, 0, pixel);
    vec4 before = resampled(pastLight, 0, place);

    float variance = 0.0;
    for (int i = 0; i < 9; ++i) variance += squaredLength(errorAt(pixel + tapOf(i, 3))) / 9.0;
    vec3 rough = before.rgb * tint / pastTint;
    imageStore(denoised, pixel,
               blended(imageLoad(denoised, pixel), rough + at(cueLayers, LAYER_FINE_SHARP, pixel).rgb, weight,
                       squaredLength(rough - now.rgb), variance));
    if (!hasMatte) return;
    // This variance is that of a binomial distribution, as if each sample were either fully lit or fully shadowed.
    float lit = 0.5 * (now.a + before.a);
    imageStore(shadows, pixel,
               blended(imageLoad(shadows, pixel), vec3(before.a), weight, square(before.a - now.a),
                       abs(lit * (1.0 - lit)) / at(lightLayer, pixel).a));
}
