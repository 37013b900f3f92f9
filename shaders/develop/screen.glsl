// From the picture in `firstInput` to the colours of a screen.
#include "develop/layers.glsl"
#include "math/tonemap.glsl"

layout(location = 0) uniform float gain;
layout(location = 1) uniform int curve;
layout(location = 2) uniform bool hasAlpha;

in vec2 position;
layout(location = 0) out vec4 color;

// With straight alpha, as in a PNG.
vec4 screenColor(ivec2 pixel) {
    vec4 picture = at(firstInput, pixel);
    float alpha = hasAlpha ? picture.a : 1.0;
    return vec4(srgbFromLinear(tonemap(gain * picture.rgb / max(alpha, 1e-6), curve)), alpha);
}
