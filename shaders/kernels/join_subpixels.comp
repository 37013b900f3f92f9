// Makes the picture's pixels from 2 x 2 subpixels each, weighted by the film's filter.
#include "develop/step.glsl"

// The Blackman-Harris window is 3 pixels wide. A subpixel is a box, which blurs as well, so the window is narrowed
// until the two together have the variance of the true filter.
const float WINDOW_WIDTH = 2.82;

// `offset` is in pixels.
float weightAt(float offset, bool isWide) {
    if (!isWide) return step(abs(offset), 0.5);
    vec4 harmonics = cos(2.0 * PI * offset / WINDOW_WIDTH * vec4(0.0, 1.0, 2.0, 3.0));
    return dot(BLACKMAN_HARRIS, harmonics);
}

vec4 develop(ivec2 pixel, int isWide) {
    // Summing the differences from one subpixel keeps an even area exactly as it is, such as a pure white backdrop.
    vec4 first = at(firstInput, 2 * pixel);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < 36; ++i) {
        ivec2 tap = ivec2(i % 6, i / 6) - 2;
        vec2 offset = 0.5 * vec2(tap) - 0.25;
        float weight = weightAt(offset.x, isWide != 0) * weightAt(offset.y, isWide != 0);
        sum += weight * (at(firstInput, 2 * pixel + tap) - first);
        total += weight;
    }
    return max(first + sum / total, 0.0);
}
