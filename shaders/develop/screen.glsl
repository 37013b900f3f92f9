// From the picture in `firstInput` to the colours of a screen.
#include "develop/layers.glsl"
#include "math/tonemap.glsl"

// The host defines FINISHES as whether there is any contrast, vignette, bloom or gradient to apply.

uniform vec3 gain;  // of the exposure and the white balance
uniform int curve;
uniform bool hasAlpha;
uniform vec4 solid;       // a background that is no part of the photograph, and whether there is one
uniform vec3 solidBelow;  // what that turns into at the bottom of the screen
uniform float contrast;
uniform float vignette;
uniform float bloom;
uniform sampler2D glow;    // the whole film's light, small and blurred
uniform vec4 placeInFilm;  // of the picture: its corner and its size, as shares of the film

in vec2 position;
layout(location = 0) out vec4 color;

// A picture that is smaller than the window is enlarged smoothly. At its own size each pixel is taken exactly, as files
// need.
vec4 pictureHere() {
    vec2 size = vec2(textureSize(firstInput, 0));
    vec2 place = position * size;
    return fwidth(place.x) < 0.99 ? textureLod(firstInput, position, 0.0) : at(firstInput, ivec2(place));
}

// A cubic B-spline from four bilinear taps (Sigg and Hadwiger 2005), since the glow is much enlarged.
vec3 glowAt(vec2 place) {
    vec2 size = vec2(textureSize(glow, 0));
    vec2 t = fract(place * size - 0.5);
    vec2 s = 1.0 - t;
    vec2 outerLow = s * s * s / 6.0;
    vec2 outerHigh = t * t * t / 6.0;
    vec2 high = outerHigh + 2.0 / 3.0 - s * s * (1.0 - 0.5 * s);
    vec2 from = place + (-t - outerLow / (1.0 - high)) / size;
    vec2 to = place + (s + outerHigh / high) / size;
    return mix(mix(textureLod(glow, from, 0.0), textureLod(glow, vec2(to.x, from.y), 0.0), high.x),
               mix(textureLod(glow, vec2(from.x, to.y), 0.0), textureLod(glow, to, 0.0), high.x), high.y)
        .rgb;
}

vec3 shownOf(vec3 light) {
    const float middleGrey = 0.18;
    light *= gain;
    if (FINISHES) light *= pow(max(dot(light, vec3(0.2126, 0.7152, 0.0722)), 1e-9) / middleGrey, contrast - 1.0);
    return tonemap(light, curve);
}

// With straight alpha, as in a PNG.
vec4 screenColor(vec4 picture) {
    float alpha = hasAlpha ? picture.a : 1.0;
    vec3 light = picture.rgb - (1.0 - alpha) * solid.rgb;
    vec2 place = placeInFilm.xy + position * placeInFilm.zw;
    float falloff = FINISHES ? 1.0 - vignette * smoothstep(0.0, 1.0, 2.0 * dot(place - 0.5, place - 0.5)) : 1.0;
    vec3 spread = FINISHES && bloom > 0.0 ? bloom * glowAt(place) : vec3(0.0);
    if (FINISHES) light = ((1.0 - bloom) * light + alpha * spread) * falloff;
    // The highlights of clear glass are light that covers nothing, so they must not be divided by the coverage.
    float cover = seesThroughGlass && solid.a > 0.0 ? 1.0 : alpha;
    vec3 shown = shownOf(light / max(cover, 1e-6));
    if (solid.a == 0.0) return vec4(srgbFromLinear(shown), alpha);
    vec3 behind = FINISHES ? falloff * mix(solid.rgb, solidBelow, smoothstep(0.0, 1.0, place.y)) : solid.rgb;
    if (FINISHES && bloom > 0.0) behind += (1.0 - behind) * shownOf(spread);
    vec3 encoded = srgbFromLinear(min(cover * shown + (1.0 - alpha) * behind, 1.0));
    // A slow gradient would show bands in 8 bits.
    bool isGraded = FINISHES && (vignette > 0.0 || solidBelow != solid.rgb);
    float dither = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))) - 0.5;  // Jimenez 2014
    return vec4(encoded + (isGraded ? dither / 255.0 : 0.0), 1.0);
}
