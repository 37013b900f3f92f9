// The history's last step. The steps before it leave little noise, but that changes with every frame, and the eye sees
// it as flicker. So the finished picture is mixed with the past one once more, as in the temporal stabilisation of
// Zhdan 2021. A real change shows in the mean of several pixels and flicker hardly does, which tells them apart.
#include "history/motion.glsl"

uniform sampler2DArray pictures;  // The first slice has the composed picture.
layout(rgba32f) uniform restrict image2DArray present;
layout(rgba32f) uniform writeonly image2D result;

const float REAL_CHANGE = 0.07;     // As a share of the display's range.
const float LEAST_FOLLOWED = 0.25;  // The past follows this share of a change that looks like flicker.
const float SOFTENING = 0.3;        // Single pixels flicker most, so the present picture is blurred a little.

// The mix is made of values like the display's, so that one bright glint does not outweigh many frames without it.
vec4 compressed(vec4 color) {
    vec3 light = exposure * max(color.rgb, 0.0);
    return vec4(sqrt(light / (1.0 + light)), color.a);
}

vec4 expanded(vec4 value) {
    vec3 share = min(value.rgb * value.rgb, BELOW_ONE);
    return vec4(share / (1.0 - share) / exposure, value.a);
}

void main() {
    ivec2 pixel = ownPixel();
    vec2 place = imageLoad(present, ivec3(pixel, SHOWN)).xy;
    float weight = imageLoad(present, ivec3(pixel, SHOWN)).z;
    vec4 now = compressed(at(pictures, 0, pixel));
    vec4 mean = vec4(0.0);
    vec4 change = vec4(0.0);
    vec4 least = now;
    vec4 most = now;
    for (int i = 0; i < 9; ++i) {
        ivec2 tap = tapOf(i, 3);
        vec4 value = compressed(at(pictures, 0, pixel + tap));
        float share = float((2 - abs(tap.x)) * (2 - abs(tap.y))) / 16.0;
        mean += share * value;
        change += share * (value - compressed(pastAt(SHOWN, place + vec2(tap))));
        least = min(least, value);
        most = max(most, value);
    }
    float realness = dot(change, change) / (dot(change, change) + 3.0 * square(REAL_CHANGE));
    vec4 before = compressed(resampled(past, SHOWN, place)) + mix(LEAST_FOLLOWED, 1.0, realness) * change;
    before = mix(before, clamp(before, least, most), 0.3);
    float kept = weight / (weight + at(cueLayers, LAYER_TINT, pixel).a) * (1.0 - 0.5 * realness);
    // Lettering and edges that stay in their pixels hardly flicker, so they may stay sharp.
    float softening = SOFTENING * kept * saturate(0.2 + 4.0 * distance(place, vec2(pixel) + 0.5));
    vec4 shown = kept > 0.0 ? expanded(mix(mix(now, mean, softening), before, kept)) : at(pictures, 0, pixel);
    imageStore(present, ivec3(pixel, SHOWN), shown);
    imageStore(result, pixel, shown);
}
