// The types and conventions that all BSDFs share. Directions are unit vectors in the shading frame, whose +Z is the
// shading normal, and they point away from the surface: wo towards the viewer, with wo.z > 0, and wi towards the light.
// A BSDF's value includes the cosine |wi.z|.
#include "math/sequence.glsl"
#include "math/warps.glsl"
#include "shared/bindings.glsl"

struct Scatter {
    vec3 value;
    float pdf;  // The density with which wi is sampled, per steradian.
};

const Scatter NO_SCATTER = Scatter(vec3(0.0), 0.0);

// Adds one lobe to a BSDF's value and to its mixture pdf. `probability` is the chance of sampling that lobe.
void addLobe(inout Scatter sum, vec3 value, float pdf, float probability) {
    sum.value += value;
    sum.pdf += probability * pdf;
}

vec3 mirrored(vec3 w) {
    return vec3(-w.xy, w.z);
}
vec3 flipped(vec3 w) {
    return vec3(w.xy, -w.z);
}

// A sampling function returns this when the sampled direction lies on the wrong side of the surface.
const vec3 NO_DIRECTION = vec3(0.0);

vec3 ifAbove(vec3 w) {
    return w.z > 0.0 ? w : NO_DIRECTION;
}
