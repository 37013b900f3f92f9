// The history's fifth step. It puts the picture together again, and fades it into the renderer's own.
#include "history/frames.glsl"

uniform sampler2DArray joined;
uniform sampler2DArray signals;
layout(rgba32f) uniform writeonly image2DArray pictures;
uniform float faded;
uniform bool hasAlpha;
uniform vec3 solid;

void main() {
    ivec2 pixel = ownPixel();
    vec3 rough = (at(signals, 0, pixel) + at(signals, 1, pixel)).rgb * colorOf(at(joined, TINT, pixel).rgb);
    vec4 picture = vec4(rough + at(joined, SHARP, pixel).rgb, 1.0);
    vec4 raw = vec4(at(lightLayer, pixel).rgb, 1.0);
    if (hasMatte) {
        picture = composed(picture.rgb, at(signals, SHADOW - DIRECT, pixel).r, at(joined, BACKDROP, pixel).rgb,
                           at(joined, COVERAGE, pixel).xy, hasAlpha, solid);
        raw = composed(pixel, raw.rgb, litShare(at(matteLayers, LAYER_MATTE, pixel)), hasAlpha, solid);
    }
    imageStore(pictures, ivec3(pixel, 0), mix(picture, raw, faded));
}
