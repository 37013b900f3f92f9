// Blends the rough light and the catchers' shadows of one earlier frame into a denoised frame. It counts for as much as
// it shows the same surface, and differs by no more than noise explains. So moving shadows leave no trail, and the
// blend fades out as the number of samples grows.
#include "history/frames.glsl"

layout(rgba32f) uniform restrict image2D denoised;
layout(rgba32f) uniform restrict image2D shadows;
uniform sampler2DArray refinedParts;
uniform sampler2DArray ownLight;
uniform sampler2DArray changes;  // See fetch.comp.

// The squared change at which the earlier frame's weight is halved. Its first part is a multiple of the samples'
// variance. The second stands for noise that few samples have not revealed: it is a multiple of the squared light, over
// the number of samples. One pixel may differ by much, but in the mean of 5 x 5 pixels noise cancels and motion stays.
const vec2 TOLERANCE_OF_PIXEL = vec2(8.0, 0.03);
const vec2 TOLERANCE_OF_MEAN = vec2(0.15, 0.009);
const float TOLERANCE_OF_SHADOW = 0.25;

float excessOver(float tolerance, float squaredChange) {
    return square(min(squaredChange / (tolerance + 1e-30), 1e9));
}

// Returns the mean and the weight, with `value` added.
vec4 blended(vec4 sum, vec3 value, float weight) {
    return vec4(mix(sum.rgb, value, weight / (sum.a + weight)), sum.a + weight);
}

void main() {
    ivec2 pixel = ownPixel();
    vec4 now = at(ownLight, 0, pixel);
    vec4 change = at(changes, 0, pixel);
    float likeness = at(changes, 1, pixel).x;
    float samples = at(lightLayer, pixel).a;
    float variance = 0.0;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 25; ++i) {
        ivec2 other = pixel + tapOf(i, 5);
        variance += squaredLength(errorAt(other)) / 25.0;
        sum += at(changes, 1, other).x * vec4(at(changes, 0, other).rgb, 1.0);
    }
    vec2 scales = vec2(variance, squaredLength(2.0 * now.rgb + change.rgb) / max(samples, 1.0));
    float doubt = excessOver(dot(TOLERANCE_OF_PIXEL, scales), squaredLength(change.rgb)) +
                  excessOver(dot(TOLERANCE_OF_MEAN, scales), squaredLength(sum.rgb / (sum.a + 1e-6)));
    vec3 light = now.rgb + change.rgb + at(refinedParts, LAYER_EMISSION, pixel).rgb;
    imageStore(denoised, pixel, blended(imageLoad(denoised, pixel), light, likeness / (1.0 + doubt)));
    if (!hasMatte) return;
    // This variance is that of a binomial distribution, as if each sample were either fully lit or fully shadowed.
    float lit = now.a + 0.5 * change.a;
    doubt = excessOver(TOLERANCE_OF_SHADOW * abs(lit * (1.0 - lit)) / max(samples, 1.0), square(change.a));
    imageStore(shadows, pixel, blended(imageLoad(shadows, pixel), vec3(now.a + change.a), likeness / (1.0 + doubt)));
}
