// One level of an a-trous filter for the shadows on catchers. The image holds the lit share, the share of the pixel
// that shows the catcher, and in alpha its variance. Shadows know no albedo or normal, and a pixel that the catcher
// barely reaches has few samples of it, so such a pixel takes its value from its neighbours.
#include "develop/step.glsl"

const float LIMIT = 3.0;  // in standard deviations, of the differences that are taken for noise

// A mean of the pixels around, whose lower noise tells better than the pixel's own value what it is like.
float guideAt(ivec2 pixel) {
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 5; ++i) {
        vec4 value = at(firstInput, pixel + (i < 3 ? ivec2(i - 1, 0) : ivec2(0, 2 * i - 7)));
        sum += value.y * vec2(value.x, 1.0);
    }
    return sum.y > 0.0 ? sum.x / sum.y : 1.0;
}

vec4 develop(ivec2 pixel, int stride) {
    vec4 own = at(firstInput, pixel);
    float guide = stride == 1 ? guideAt(pixel) : own.x;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 25; ++i) {
        ivec2 tap = ivec2(i % 5, i / 5) - 2;
        vec4 other = at(firstInput, pixel + stride * tap);
        // Later levels take the mean of two opposite taps, which keeps a steady slope from turning into steps.
        vec4 opposite = stride > 1 ? at(firstInput, pixel - stride * tap) : other;
        other = vec4(0.5 * (other.x + opposite.x), min(other.y, opposite.y), 0.0, 0.5 * (other.a + opposite.a));
        float apart = square(other.x - guide) / (square(LIMIT) * (own.a + other.a) + 1e-12);
        float weight = other.y * exp(-0.4 * float(tap.x * tap.x + tap.y * tap.y) - apart);
        sum += weight * vec3(other.x, 1.0, weight * other.a);
    }
    if (!(sum.y > 1e-12)) return own;
    // The levels before have made the neighbours alike, so less noise cancels than if they were independent.
    return vec4(sum.x / sum.y, own.y, 0.0, (stride == 1 ? 1.0 : 3.0) * sum.z / square(sum.y));
}
