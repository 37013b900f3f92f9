// The history's third step. It joins each signal with its past. One noisy sample cannot tell whether the light has
// changed, but if the samples all around a pixel are surprising in the same direction, it has. The past is then shifted
// by that surprise, which keeps its detail, and loses some of its weight.
#include "history/shadow_flow.glsl"

layout(rgba32f) uniform restrict image2DArray present;
layout(rgba32f) uniform writeonly image2DArray filtered;

// These have a value for each signal. Indirect light comes in rare, bright samples, so that a neighbourhood without one
// would look like a change, were its noise not remembered from the past.
const vec3 REMEMBERED_NOISE = vec3(0.1, 15.0, 0.1);
const vec3 DOUBT_OF_EDIT = vec3(0.12, 0.03, 0.12);

struct Tally {
    vec4 sum;
    float squares;
    float squaredWeights;
};

void count(inout Tally tally, vec4 surprise) {
    tally.sum += surprise;
    tally.squares += squaredLength(surprise.rgb);
    tally.squaredWeights += square(surprise.a);
}

vec3 meanSurprise(Tally tally) {
    return tally.sum.rgb / (tally.sum.a + 1e-9);
}

// The squared sum of surprises that are pure noise is about the sum of their squares. This returns by how much the
// ratio of the two exceeds what `chance` would explain.
float evidenceIn(Tally tally, float knownNoise, float chance) {
    return max(squaredLength(tally.sum.rgb) / (tally.squares + knownNoise * tally.squaredWeights + 1e-36) - chance,
               0.0);
}

void blend(int signal, ivec2 pixel, inout vec4 state) {
    int first = COMPARISONS * signal;
    vec3 color = at(comparisons, first + NOISE, pixel).rgb;
    vec2 flow = isEdited && DIRECT + signal != INDIRECT ? shadowFlowAt(signal, pixel) : vec2(0.0);
    // The near tally finds the moving edge of a shadow, and the wide one a slight change of all the light.
    Tally near = Tally(vec4(0.0), 0.0, 0.0);
    Tally wide = near;
    vec2 noise = vec2(0.0);
    for (int i = 0; i < 25; ++i) {
        ivec2 tap = tapOf(i, 5);
        vec4 surprise = at(comparisons, first + SURPRISE, pixel + tap);
        if (flow != vec2(0.0))
            surprise.rgb -=
                surprise.a * (pastAlong(flow, signal, pixel + tap) - at(comparisons, first + BEFORE, pixel + tap).rgb);
        vec4 other = at(comparisons, first + NOISE, pixel + tap);
        float likeness = exp(-20.0 * contrastOf(color, other.rgb));
        float nearness = exp(-dot(vec2(tap), vec2(tap)));
        count(wide, likeness * surprise);
        count(near, likeness * nearness * surprise);
        noise += likeness * sqrt(nearness) * vec2(other.a, 1.0);
    }
    vec4 now = at(comparisons, first + NOW, pixel);
    vec4 before = vec4(pastAlong(flow, signal, pixel), at(comparisons, first + BEFORE, pixel).a);
    float knownNoise = REMEMBERED_NOISE[signal] * state[signal] * before.a;
    float wideEvidence = evidenceIn(wide, knownNoise, 6.0);
    float nearEvidence = evidenceIn(near, knownNoise, 1.5);
    vec3 shift = meanSurprise(wide) * wideEvidence / (wideEvidence + 1.5);
    // During an edit, shadows are expected to move. A darker sample is believed soonest, since it cannot be a firefly,
    // and since a little stale sunlight is enough to fill a shadow.
    float scepticism = !isEdited || DIRECT + signal != DIRECT ? 6.0 : meanOf(near.sum.rgb) < 0.0 ? 0.7 : 3.0;
    shift = mix(shift, meanSurprise(near), nearEvidence / (nearEvidence + scepticism));

    float change = meanOf(shift * shift) / (square(meanOf(before.rgb + abs(shift))) + 1e-36);
    float doubt = 0.5 * change + (isEdited ? DOUBT_OF_EDIT[signal] : 0.0);
    before = vec4(max(before.rgb + shift, 0.0), before.a / (1.0 + doubt * before.a));

    float newness = now.a / (now.a + before.a + 1e-30);
    vec3 value = mix(before.rgb, now.rgb, newness);
    state[signal] = min(square(1.0 - newness) * state[signal] + square(newness) * noise.x / noise.y, FAR);
    imageStore(present, ivec3(pixel, DIRECT + signal), vec4(value, now.a + before.a));
    imageStore(filtered, ivec3(pixel, signal), vec4(value, state[signal]));
}

void main() {
    ivec2 pixel = ownPixel();
    vec4 state = imageLoad(present, ivec3(pixel, STATE));
    for (int signal = 0; signal < signalCount(); ++signal) blend(signal, pixel, state);
    imageStore(present, ivec3(pixel, STATE), state);
}
