// What the kernels of the history share: the slices of the past frame, and those of the present one that they fill.
// The steps are gather, reproject, blend, filter, compose and stabilize. Their constants were fitted to converged
// pictures of orbits and of changing skies, in rooms, gardens and studios.
#include "develop/layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// The slices of a frame. A weight counts samples, less those that doubt has discounted.
const int TINT = 0;   // The albedo, and its weight.
const int SHAPE = 1;  // The normal and the length of the way, as in the cues.
const int SHARP = 2;  // The sharp light, and its weight.
const int STATE = 3;  // The variance of each signal, and in alpha the depth of the first hit.
const int SHOWN = 4;  // The finished picture. Until the last step, it holds the place and the weight of its past.
// The rough light is all that is not sharp. It is divided by the surface's colour, and has its weight in alpha. Its
// direct part has crisp shadows and little noise, and the indirect part is the opposite, so they are kept apart.
const int DIRECT = 5;
const int INDIRECT = 6;
// The rest are there only if the scene has a matte.
const int SHADOW = 7;  // The lit share of a catcher, three times over, and its weight.
const int BACKDROP = 8;
const int COVERAGE = 9;

uniform sampler2DArray cueLayers;
uniform sampler2DArray past;
uniform bool hasMatte;
uniform bool isEdited;   // More than the camera has changed since the past frame.
uniform float exposure;  // The factor by which the display multiplies light.
uniform int firstRow;

// A signal is a slice that is noisy enough to need filtering. They are numbered from DIRECT on.
int signalCount() {
    return hasMatte ? 3 : 2;
}

// The slices in which reproject.comp compares the present with the past. Each signal has these four.
const int SURPRISE = 0;  // The present minus the past, times its weight, and that weight.
const int NOISE = 1;     // The surface's colour, and the variance of the present value.
const int BEFORE = 2;    // The past value, and its weight.
const int NOW = 3;       // The present value, and its weight.
const int COMPARISONS = 4;

ivec2 ownPixel() {
    return ivec2(gl_GlobalInvocationID.xy) + ivec2(0, firstRow);
}

// Goes through a square of pixels row by row, and returns their offsets from its middle.
ivec2 tapOf(int index, int side) {
    return ivec2(index % side, index / side) - side / 2;
}

float squaredLength(vec3 v) {
    return dot(v, v);
}

// Rough light is stored with the surface's colour divided out, so that it can be blurred while textures stay sharp.
vec3 colorOf(vec3 albedo) {
    return max(albedo, 0.0) + 1e-6;
}

// From 0 for equal colours to 3 for black and white.
float contrastOf(vec3 color, vec3 other) {
    return squaredLength((color - other) / (color + other + 0.02));
}
