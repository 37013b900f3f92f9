// Finds each pixel's surface in one earlier frame. The result's first slice tells how the rough light and the catchers'
// shadows there differ from those of the frame in hand. The second tells how alike the two surfaces are, from 0 to 1.
#include "history/motion.glsl"

layout(rgba32f) uniform writeonly image2DArray changes;
uniform sampler2DArray ownLight;
uniform sampler2DArray pastLight;

void main() {
    ivec2 pixel = ownPixel();
    vec2 size = vec2(textureSize(past, 0).xy);
    vec2 place = originOf(pixel).ofSurface;
    vec2 inView = clamp(place, vec2(0.5), size - 0.5);
    vec3 tint = at(cueLayers, LAYER_FINE_TINT, pixel).rgb + 0.01;
    vec3 pastTint = resampled(past, TINT, inView).rgb;
    float unlikeness = 10.0 * contrastOf(tint, pastTint) +
                       9.0 * squaredLength(pastAt(SHAPE, inView).xyz - at(cueLayers, LAYER_SHAPE, pixel).xyz);
    float likeness = distance(place, inView) < 0.01 ? exp(-unlikeness) : 0.0;
    vec4 before = resampled(pastLight, 0, inView);
    before.rgb *= tint / pastTint;
    imageStore(changes, ivec3(pixel, 0), before - at(ownLight, 0, pixel));
    imageStore(changes, ivec3(pixel, 1), vec4(likeness));
}
