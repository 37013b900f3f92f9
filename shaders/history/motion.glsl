// Finds where the things that a pixel shows were in the past frame.
#include "history/frames.glsl"

uniform usamplerBuffer motions;  // See pack/motion.h for this and the lenses.
uniform uint lastMotion;
uniform vec4 lenses;  // The present one and the past one.

// The cues tell how an image would move in a flat mirror. A curved one scales that, so these factors are tried.
const vec4 CURVATURE_FACTORS = vec4(0.0, 0.25, 1.0, -0.35);

// The places are in pixels. An image in a mirror or behind glass comes from a place between the two.
struct Origin {
    vec2 ofSurface;
    vec2 ofSky;
    float nearness;  // 1 over the depth that the first hit had.
};

vec4 motionRow(int row) {
    return uintBitsToFloat(texelFetch(motions, row));
}

// `point` is homogeneous, so that it can lie at infinity. Returns its past place and nearness.
vec3 projectIntoPast(uint motion, vec4 point) {
    int row = 3 * int(min(motion, lastMotion));
    vec3 moved = point * mat3x4(motionRow(row), motionRow(row + 1), motionRow(row + 2));
    vec2 size = vec2(textureSize(past, 0).xy);
    vec2 place = 0.5 * (size + size.y * moved.xy / dot(lenses.zw, vec2(moved.z, point.w)));
    return moved.z > 0.0 ? vec3(place, point.w / moved.z) : vec3(-size, 0.0);
}

Origin originOf(ivec2 pixel) {
    vec2 firstHit = at(cueLayers, LAYER_PLACE, pixel).xy;
    vec2 size = vec2(textureSize(lightLayer, 0));
    vec2 across = (2.0 * vec2(pixel) + 1.0 - size) / size.y;
    float nearness = 1.0 / firstHit.y;
    vec3 surface = projectIntoPast(uint(firstHit.x), vec4(across * dot(lenses.xy, vec2(1.0, nearness)), 1.0, nearness));
    bool hasPerspective = lenses.x > 0.0;
    vec2 sky = hasPerspective ? projectIntoPast(0u, vec4(across * lenses.x, 1.0, 0.0)).xy : surface.xy;
    return Origin(surface.xy, sky, surface.z);
}

vec2 placeOf(Origin origin, float parallax) {
    return mix(origin.ofSurface, origin.ofSky, parallax);
}

vec4 pastAt(int slice, vec2 place) {
    return textureLod(past, vec3(place / vec2(textureSize(past, 0).xy), slice), 0.0);
}

// The cubic convolution of Keys (1981).
vec4 cubicWeights(float t) {
    const float a = 0.55;
    vec2 near = vec2(t, 1.0 - t);
    vec2 inner = 1.0 + near * near * ((2.0 - a) * near - 3.0 + a);
    vec2 outer = -a * near * near.yx * near.yx;
    return vec4(outer.x, inner, outer.y);
}

// Bilinear resampling would blur the picture a little more with every frame. The cubic filter does not, but it rings
// beside bright pixels, so its result is held near the four nearest values.
vec4 resampled(sampler2DArray image, int slice, vec2 place) {
    ivec2 corner = ivec2(floor(place - 0.5));
    vec4 columns = cubicWeights(fract(place.x - 0.5));
    vec4 rows = cubicWeights(fract(place.y - 0.5));
    vec4 sum = vec4(0.0);
    vec4 least = vec4(FAR);
    vec4 most = vec4(-FAR);
    for (int i = 0; i < 16; ++i) {
        ivec2 tap = ivec2(i % 4, i / 4);
        vec4 value = at(image, slice, corner + tap - 1);
        sum += columns[tap.x] * rows[tap.y] * value;
        bool isInner = tap.x % 3 != 0 && tap.y % 3 != 0;
        least = isInner ? min(least, value) : least;
        most = isInner ? max(most, value) : most;
    }
    return clamp(sum, least - 0.05 * abs(least), most + 0.05 * abs(most));
}
