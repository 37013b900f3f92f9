// The history's second step. It fetches each pixel's past, and joins the cues with it. The signals are too noisy to
// tell by one pixel whether their past still holds, so they are only compared here, and joined by the next step.
#include "history/motion.glsl"

layout(rgba32f) uniform restrict image2DArray present;
layout(rgba32f) uniform writeonly image2DArray comparisons;
uniform sampler2D mismatches;
uniform float trust;       // Scales the past's weight.
uniform bool isAfterEdit;  // An edit has just ended, so whatever is left of the picture before it must go.

// Each reason to doubt the past is multiplied by its factor here.
const float DOUBT_OF_AGE = 0.015;
const float DOUBT_AFTER_EDIT = 0.7;
const float DOUBT_OF_HIDING = 15.0;
const float DOUBT_OF_WRONG_TINT = 4.0;
const float DOUBT_OF_WRONG_NORMAL = 5.0;
const float DOUBT_OF_WRONG_SHARP_LIGHT = 10.0;
const float DOUBT_OF_DRIFT = 0.05;  // For images in mirrors, whose motion is only estimated.
const float DOUBT_OF_BLURRED_CUES = 2.5;
const float DOUBT_OF_BLURRED_SIGNALS = 0.125;
const float DOUBT_OF_BLURRED_PICTURE = 0.3;
const float WEIGHT_OF_PAST_PICTURE = 6.0;  // Each sample of the present picture weighs 1.

// Picks the factor under which the past has matched best in the pixels around this one.
float curvatureFactorAt(ivec2 pixel) {
    vec4 sum = vec4(1e-9);
    for (int i = 0; i < 25; ++i) sum += at(mismatches, pixel + tapOf(i, 5));
    sum.x *= 0.8;  // In doubt, the image stays with the surface.
    vec4 likelihood = exp(-80.0 * (sum / min(min(sum.x, sum.y), min(sum.z, sum.w)) - 1.0));
    return dot(likelihood, CURVATURE_FACTORS) / sumOf(likelihood);
}

// How far a value lies outside the range that the present samples around the pixel span (Karis 2014).
vec3 excessOf(vec3 value, sampler2DArray group, int layer, ivec2 pixel) {
    vec3 least = vec3(FAR);
    vec3 most = vec3(-FAR);
    for (int i = 0; i < 9; ++i) {
        vec3 cue = at(group, layer, pixel + tapOf(i, 3)).rgb;
        least = min(least, cue);
        most = max(most, cue);
    }
    return value - clamp(value, least, most);
}

// Grows if something else lay in front of the first hit in the past frame, or if that was not there. It looks at a
// whole square of pixels, since in foliage and out of focus the depth of one pixel is a matter of chance.
float doubtOfHiding(Origin origin) {
    ivec2 corner = ivec2(floor(origin.ofSurface - 0.5));
    float least = FAR;
    float most = 0.0;
    for (int i = 0; i < 16; ++i) {
        float nearness = 1.0 / at(past, STATE, corner + ivec2(i % 4, i / 4) - 1).a;
        least = min(least, nearness);
        most = max(most, nearness);
    }
    float gap = max(origin.nearness - most, least - origin.nearness) / (origin.nearness + least + 1e-20);
    return DOUBT_OF_HIDING * max(gap - 0.02, 0.0);
}

// Resampling blurs most halfway between two pixels.
float blurAt(vec2 place) {
    vec2 between = fract(place - 0.5);
    return dot(between, 1.0 - between);
}

// A weight is the inverse of a variance, and a doubt is a variance that adds to it, as in a Kalman filter.
float discounted(float weight, float doubt, vec2 place) {
    bool wasInView = place == clamp(place, vec2(0.0), vec2(textureSize(past, 0).xy));
    weight = max(weight, 0.0);
    return wasInView ? trust * weight / (1.0 + (doubt + (isAfterEdit ? DOUBT_AFTER_EDIT : DOUBT_OF_AGE)) * weight)
                     : 0.0;
}

vec4 joined(vec4 before, vec4 now) {
    return vec4(mix(now.rgb, before.rgb, before.a / (before.a + now.a + 1e-30)), before.a + now.a);
}

// What the cues have found out about a pixel's past.
struct Match {
    Origin origin;
    float curvature;
    vec2 place;  // Of the surface that is seen most.
    float hiding;
    float ghost;  // The doubt that comes from a past surface which looks unlike the present one.
    vec3 tint;
};

void joinSurface(inout Match match, ivec2 pixel) {
    vec4 now = imageLoad(present, ivec3(pixel, TINT));
    vec4 tint = max(resampled(past, TINT, match.place), 0.0);
    vec4 shape = pastAt(SHAPE, match.place);
    vec3 excess = excessOf(tint.rgb, cueLayers, LAYER_TINT, pixel);
    // Where nothing has moved, a past that differs from the samples holds details which they have missed.
    bool isMoving = isEdited || distance(match.origin.ofSurface, vec2(pixel) + 0.5) > 0.05;
    match.ghost = (isMoving ? 1.0 : 0.2) *
                  (DOUBT_OF_WRONG_TINT * squaredLength(excess / sqrt(colorOf(tint.rgb) + colorOf(now.rgb) + 0.02)) +
                   DOUBT_OF_WRONG_NORMAL * squaredLength(excessOf(shape.xyz, cueLayers, LAYER_SHAPE, pixel)));
    float weight =
        discounted(tint.a, match.hiding + match.ghost + DOUBT_OF_BLURRED_CUES * blurAt(match.place), match.place);
    tint = joined(vec4(tint.rgb - excess, weight), now);
    match.tint = tint.rgb;
    float kept = weight / (tint.a + 1e-30);
    imageStore(present, ivec3(pixel, TINT), tint);
    imageStore(present, ivec3(pixel, SHAPE), mix(imageLoad(present, ivec3(pixel, SHAPE)), shape, kept));

    for (int slice = BACKDROP; hasMatte && slice <= COVERAGE; ++slice) {
        vec3 before = resampled(past, slice, match.place).rgb;
        before -= excessOf(before, matteLayers, slice == BACKDROP ? LAYER_BACKDROP : LAYER_MATTE, pixel);
        imageStore(present, ivec3(pixel, slice), mix(imageLoad(present, ivec3(pixel, slice)), vec4(before, 0.0), kept));
    }
}

void joinSharpLight(Match match, ivec2 pixel) {
    vec4 now = imageLoad(present, ivec3(pixel, SHARP));
    float parallax = at(cueLayers, LAYER_SHARP, pixel).a;
    vec2 place = placeOf(match.origin, match.curvature * parallax);
    vec4 sharp = resampled(past, SHARP, place);
    vec3 excess = excessOf(sharp.rgb, cueLayers, LAYER_SHARP, pixel);
    vec3 rough = 2.0 * (pastAt(DIRECT, match.place) + pastAt(INDIRECT, match.place)).rgb;
    float brightness = meanOf(abs(sharp.rgb) + now.rgb + rough * match.tint) + 1e-18;
    float drift = min(parallax * distance(match.origin.ofSurface, match.origin.ofSky), 1.0);
    float doubt = match.hiding + DOUBT_OF_WRONG_SHARP_LIGHT * squaredLength(excess / brightness) +
                  DOUBT_OF_BLURRED_CUES * blurAt(place) + drift * DOUBT_OF_DRIFT;
    sharp = vec4(max(sharp.rgb - excess, 0.0), discounted(sharp.a, doubt, place));
    imageStore(present, ivec3(pixel, SHARP), joined(sharp, now));
}

// A pixel with several samples knows its own noise. With one, the surprise has to stand for it.
float varianceOf(int signal, vec4 now, vec3 surprise, Match match, ivec2 pixel) {
    if (at(cueLayers, LAYER_TINT, pixel).a < 2.0) return meanOf(surprise * surprise);
    if (DIRECT + signal == SHADOW) return abs(now.r * (1.0 - now.r)) / max(now.a, 1.0);
    return squaredLength(errorAt(pixel) / colorOf(match.tint)) / 6.0;  // Each of the two parts of the light gets half.
}

// Where the present values are even, they have little noise, so a past value outside their range is a trail.
vec3 withoutTrail(vec3 before, int slice, ivec2 pixel) {
    vec3 least = vec3(FAR);
    vec3 most = vec3(0.0);
    for (int i = 0; i < 9; ++i) {
        ivec2 other = clamp(pixel + tapOf(i, 3), ivec2(0), imageSize(present).xy - 1);
        vec3 value = imageLoad(present, ivec3(other, slice)).rgb;
        least = min(least, value);
        most = max(most, value);
    }
    vec3 slack = 0.5 * (most - least);
    return mix(before, clamp(before, least - slack, most + slack), meanOf(least) / (meanOf(most) + 1e-30));
}

void compare(int signal, Match match, ivec2 pixel) {
    int slice = DIRECT + signal;
    vec4 now = imageLoad(present, ivec3(pixel, slice));
    vec4 before = max(resampled(past, slice, match.place), 0.0);
    if (slice != INDIRECT) before.rgb = withoutTrail(before.rgb, slice, pixel);
    float doubt = match.hiding + 0.5 * match.ghost + DOUBT_OF_BLURRED_SIGNALS * blurAt(match.place);
    before.a = discounted(before.a, doubt, match.place);
    // In a pixel that is partly black and partly white, a path that hits the black part says little about its light.
    if (slice != SHADOW) {
        vec3 say = min(imageLoad(present, ivec3(pixel, STATE)).rgb / colorOf(match.tint), 1.5);
        now.rgb = max(mix(before.rgb, now.rgb, mix(vec3(1.0), say, saturate(before.a))), 0.0);
    }
    vec3 surprise = now.rgb - saturate(4.0 * before.a) * before.rgb;
    int first = COMPARISONS * signal;
    imageStore(comparisons, ivec3(pixel, first + SURPRISE), vec4(surprise, 1.0) * min(now.a, 1.0) * min(before.a, 1.0));
    imageStore(comparisons, ivec3(pixel, first + NOISE),
               vec4(colorOf(match.tint), varianceOf(signal, now, surprise, match, pixel)));
    imageStore(comparisons, ivec3(pixel, first + BEFORE), before);
    imageStore(comparisons, ivec3(pixel, first + NOW), now);
}

// What is left of the picture before an edit is too faint for the last step to tell it from flicker.
float weightOfPastPicture(Match match) {
    float doubt = match.hiding + 0.5 * match.ghost + DOUBT_OF_BLURRED_PICTURE * blurAt(match.place);
    return isAfterEdit ? 0.0 : discounted(WEIGHT_OF_PAST_PICTURE, doubt, match.place);
}

void main() {
    ivec2 pixel = ownPixel();
    Match match;
    match.origin = originOf(pixel);
    match.curvature = curvatureFactorAt(pixel);
    match.place = placeOf(match.origin, match.curvature * at(cueLayers, LAYER_SAMPLED, pixel).a);
    match.hiding = doubtOfHiding(match.origin);
    joinSurface(match, pixel);
    joinSharpLight(match, pixel);
    for (int signal = 0; signal < signalCount(); ++signal) compare(signal, match, pixel);
    imageStore(present, ivec3(pixel, SHOWN), vec4(match.place, weightOfPastPicture(match), 0.0));
    imageStore(present, ivec3(pixel, STATE), vec4(pastAt(STATE, match.place).xyz, at(cueLayers, LAYER_PLACE, pixel).y));
}
