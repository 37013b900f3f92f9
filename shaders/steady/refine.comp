// The first step of a steady frame. It makes the layers that the denoiser gets, in which the cues of the paths' own
// camera rays are exchanged for the finer ones of all walks (see kernels/cues.comp). The sharp light is exchanged by
// subtracting and adding, and the albedo by dividing and multiplying.
#include "develop/layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2DArray cueLayers;
layout(rgba32f) uniform writeonly image2D refinedLight;
layout(rgba32f) uniform writeonly image2DArray refinedParts;
layout(rgba32f) uniform writeonly image2DArray refinedSnapshots;
layout(rgba32f) uniform writeonly image2DArray refinedSurfaces;
layout(rgba32f) uniform writeonly image2DArray refinedMatte;
uniform bool hasMatte;
uniform int firstRow;
uniform float white;  // The radiance that the exposure turns into 1.

const float FIREFLY_OVER_WHITE = 4.0;

// Where an object turns out to cover more of the pixel, less of the backdrop shows. What that looks like is taken from
// the pixels around, since the pixel's own paths may all have hit the object.
void refineMatte(ivec2 pixel) {
    vec3 backdrop = vec3(0.0);
    vec2 matte = vec2(0.0);
    float uncovered = 1e-6;
    for (int i = 0; i < 9; ++i) {
        ivec2 other = pixel + ivec2(i % 3, i / 3) - 1;
        vec2 coverage = at(matteLayers, LAYER_MATTE, other).xy;
        backdrop += at(matteLayers, LAYER_BACKDROP, other).rgb;
        matte += vec2(coverage.x - 1.0, coverage.y);
        uncovered += 1.0 - at(cueLayers, LAYER_COVER, other).x;
    }
    vec2 cover = at(cueLayers, LAYER_COVER, pixel).xy;
    // Glass covers a pixel and yet shows the backdrop, so its outline changes nothing.
    float opened = (cover.x - cover.y) / max(uncovered, -matte.x) * saturate(2.0 + matte.x / uncovered);
    vec4 ownBackdrop = at(matteLayers, LAYER_BACKDROP, pixel);
    vec4 ownMatte = at(matteLayers, LAYER_MATTE, pixel);
    imageStore(refinedMatte, ivec3(pixel, LAYER_BACKDROP),
               vec4(max(ownBackdrop.rgb + opened * backdrop, 0.0), ownBackdrop.a));
    imageStore(refinedMatte, ivec3(pixel, LAYER_MATTE),
               vec4(clamp(ownMatte.xy + opened * matte, 0.0, 1.0), ownMatte.zw));
}

// One walk may hit a glint of the sun that all others miss, in this frame and in the next. No denoiser sees the sharp
// light, so such a firefly is dimmed here: the brightest walk may add as much as all others together, or else what
// makes the pixel a few times white. A walk that is alone in its pixel cannot be judged.
vec3 sharpLightAt(ivec2 pixel) {
    vec3 sharp = at(cueLayers, LAYER_FINE_SHARP, pixel).rgb;
    float walks = at(cueLayers, LAYER_FINE_TINT, pixel).a;
    if (walks <= 1.0) return sharp;
    float ofBrightest = at(cueLayers, LAYER_COVER, pixel).z / walks;
    float most = max(2.0 * (maxOf(sharp) - ofBrightest), FIREFLY_OVER_WHITE * white);
    return sharp * min(most / (maxOf(sharp) + 1e-30), 1.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, firstRow);
    vec4 light = at(lightLayer, pixel);
    vec4 older = at(snapshotLayers, LAYER_OLDER, pixel);
    vec3 tint = at(cueLayers, LAYER_FINE_TINT, pixel).rgb;
    vec3 sharp = sharpLightAt(pixel);
    vec3 gain = (tint + 0.01) / (at(cueLayers, LAYER_TINT, pixel).rgb + 0.01);
    vec3 refined = gain * max(light.rgb - at(cueLayers, LAYER_SAMPLED, pixel).rgb, 0.0) + sharp;
    imageStore(refinedLight, pixel, vec4(refined, light.a));
    // The denoisers leave the emission as it is, and tell the noise by how far the light has moved from the snapshot.
    imageStore(refinedParts, ivec3(pixel, LAYER_EMISSION), vec4(sharp, 0.0));
    imageStore(refinedSnapshots, ivec3(pixel, LAYER_OLDER), vec4(refined + gain * (older.rgb - light.rgb), older.a));
    // The albedo counts all the walks that a pixel could have had, since where it got fewer it has little noise anyway.
    imageStore(refinedSurfaces, ivec3(pixel, LAYER_ALBEDO), vec4(tint, at(cueLayers, LAYER_FINE_SHARP, pixel).a));
    imageStore(refinedSurfaces, ivec3(pixel, LAYER_NORMAL), at(cueLayers, LAYER_SHAPE, pixel));
    if (hasMatte) refineMatte(pixel);
}
