// Smooths the outlines of what is seen directly. A lamp is so bright that one stray sample turns a pixel white, which
// leaves its outline jagged. Each pixel is averaged along the edge that runs through it, as the structure tensor finds
// it, and only as far as that edge is straight, so that the detail of a picture on a screen stays.
#include "develop/step.glsl"

const float RANGE = 30.0;  // from the brightest pixel nearby down to the values that weigh most

// Values are averaged on a curve that levels off as a screen's does, or else the lamp would grow.
vec3 compressedAt(ivec2 pixel, float knee) {
    vec3 light = max(at(sparedLight, pixel).rgb, 0.0);
    return light / (light + knee);
}

vec3 compressedBetween(vec2 place, float knee) {
    ivec2 low = ivec2(floor(place));
    vec2 t = fract(place);
    return mix(mix(compressedAt(low, knee), compressedAt(low + ivec2(1, 0), knee), t.x),
               mix(compressedAt(low + ivec2(0, 1), knee), compressedAt(low + 1, knee), t.x), t.y);
}

// The light of a steady frame `isClean` already, since extra walks have found its outlines.
vec4 develop(ivec2 pixel, int isClean) {
    vec4 own = at(sparedLight, pixel);
    if (isClean != 0) return own;
    float peak = 0.0;
    float darkest = FAR;
    for (int i = 0; i < 25; ++i) {
        ivec2 other = pixel + ivec2(i % 5, i / 5) - 2;
        peak = max(peak, maxOf(at(sparedLight, other).rgb));
        darkest = min(darkest, maxOf(at(lightLayer, other).rgb));
    }
    // At a softer edge, the noise of the two sides cancels, which it would not if only one were smoothed.
    if (!(peak > 8.0 * darkest + 1e-20)) return own;
    float knee = peak / RANGE;
    vec3 tensor = vec3(0.0);
    for (int i = 0; i < 16; ++i) {
        ivec2 low = pixel + ivec2(i % 4, i / 4) - 2;
        float rising = meanOf(compressedAt(low + 1, knee) - compressedAt(low, knee));
        float falling = meanOf(compressedAt(low + ivec2(1, 0), knee) - compressedAt(low + ivec2(0, 1), knee));
        vec2 slope = vec2(rising + falling, rising - falling);
        tensor += vec3(slope * slope, slope.x * slope.y);
    }
    vec2 doubled = vec2(tensor.x - tensor.y, 2.0 * tensor.z);  // points at twice the angle of the slope
    float strength = smoothstep(0.4, 0.7, length(doubled) / (tensor.x + tensor.y + 0.5));
    if (strength == 0.0) return own;
    float angle = 0.5 * atan(doubled.y, doubled.x);
    vec3 sum = vec3(0.0);
    for (int i = -2; i <= 2; ++i)
        sum +=
            float(3 - abs(i)) / 9.0 * compressedBetween(vec2(pixel) + float(i) * vec2(-sin(angle), cos(angle)), knee);
    return vec4(mix(own.rgb, min(knee * sum / (1.0 - sum), peak), strength), own.a);
}
