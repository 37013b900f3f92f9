// Conventions of this folder. Directions are unit vectors in the shading frame and point away from the surface:
// wo towards the viewer, with wo.z > 0, and wi towards the light. A BSDF's value includes the cosine |wi.z|.
#include "math/sequence.glsl"
#include "math/warps.glsl"
#include "shared/bindings.glsl"

struct Scatter {
    vec3 value;
    float pdf;  // of sampling wi, per steradian
};

const Scatter NO_SCATTER = Scatter(vec3(0.0), 0.0);

// Adds a lobe that is chosen with `probability`.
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

// A sampler returns this where its direction left on the wrong side.
const vec3 NO_DIRECTION = vec3(0.0);

vec3 ifAbove(vec3 w) {
    return w.z > 0.0 ? w : NO_DIRECTION;
}
