// From the picture in `firstInput` to the colours of a screen.
#include "develop/layers.glsl"
#include "math/tonemap.glsl"

uniform float gain;
uniform int curve;
uniform bool hasAlpha;
uniform vec4 solid;  // a background that is no part of the photograph, and whether there is one

in vec2 position;
layout(location = 0) out vec4 color;

// A picture that is smaller than the window is enlarged smoothly. At its own size each pixel is taken exactly, as files
// need.
vec4 pictureHere() {
    vec2 size = vec2(textureSize(firstInput, 0));
    vec2 place = position * size;
    return fwidth(place.x) < 0.99 ? textureLod(firstInput, position, 0.0) : at(firstInput, ivec2(place));
}

// With straight alpha, as in a PNG.
vec4 screenColor(vec4 picture) {
    float alpha = hasAlpha ? picture.a : 1.0;
    vec3 shown = tonemap(gain * (picture.rgb - (1.0 - alpha) * solid.rgb) / max(alpha, 1e-6), curve);
    return solid.a > 0.0 ? vec4(srgbFromLinear(mix(solid.rgb, shown, alpha)), 1.0) : vec4(srgbFromLinear(shown), alpha);
}
