// The renderer's layers as the darkroom and the display read them.
#include "math/common.glsl"
#include "shared/interface.h"

uniform sampler2D lightLayer;
// An array texture for each group of render/layer_table.h. The host defines each layer's slice, as LAYER_ and its name.
uniform sampler2DArray snapshotLayers;
uniform sampler2DArray surfaceLayers;
uniform sampler2DArray matteLayers;
uniform sampler2DArray firstHitLayers;
// The results of earlier steps.
uniform sampler2D firstInput;
uniform sampler2D secondInput;

uniform bool seesThroughGlass;

// Both repeat the pixels at the edge.
vec4 at(sampler2D image, ivec2 pixel) {
    return texelFetch(image, clamp(pixel, ivec2(0), textureSize(image, 0) - 1), 0);
}
vec4 at(sampler2DArray group, int layer, ivec2 pixel) {
    return texelFetch(group, ivec3(clamp(pixel, ivec2(0), textureSize(group, 0).xy - 1), layer), 0);
}

// A random number with the same variance as the error of the pixel's mean, made from how far the mean has moved since
// it had half as many samples or fewer. Unlike a sample variance, this gives credit for stratification. Without an
// older snapshot, the whole value counts as error.
vec3 errorAt(ivec2 pixel) {
    vec4 now = at(lightLayer, pixel);
    vec4 then = at(snapshotLayers, LAYER_OLDER, pixel);
    return then.a > 0.0 && now.a > then.a ? (now.rgb - then.rgb) * sqrt(then.a / (now.a - then.a)) : now.rgb;
}

// The share of its unshadowed light that a shadow catcher receives. In a caustic it is above 1.
float litShare(vec4 matte) {
    return matte.w > 0.0 ? matte.z / matte.w : 1.0;
}

// Adds the background, dimmed by the catchers' shadows, to the light, and returns the sum with premultiplied alpha.
// `coverage` is that of objects and of catchers. `solid` is the colour of a solid background, which is put behind the
// alpha.
vec4 composed(vec3 light, float lit, vec3 backdrop, vec2 coverage, bool hasAlpha, vec3 solid) {
    float alpha = hasAlpha ? saturate(coverage.x + coverage.y * (1.0 - lit)) : 1.0;
    // A denoiser spreads a trace of light past an object's outline. Clear glass has light without coverage, though.
    if (alpha < 1.0 && coverage.x == 0.0 && !seesThroughGlass) light = vec3(0.0);
    return vec4(light + lit * backdrop + (1.0 - alpha) * solid, alpha);
}

// The same with the renderer's own backdrop and coverage.
vec4 composed(ivec2 pixel, vec3 light, float lit, bool hasAlpha, vec3 solid) {
    return composed(light, lit, at(matteLayers, LAYER_BACKDROP, pixel).rgb, at(matteLayers, LAYER_MATTE, pixel).xy,
                    hasAlpha, solid);
}
