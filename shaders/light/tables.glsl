#include "math/sequence.glsl"
#include "math/warps.glsl"
#include "shared/bindings.glsl"

layout(binding = UNIT_LIGHTS) uniform usamplerBuffer lightTable;

// For each instance, where its entries begin or NONE; then, for each of its triangles, a light, NONE, or
// LOOKUP_QUARTERED and where four such entries begin.
uint lightLookup(uint index) {
    index += scene.firstLookup;
    uvec4 four = texelFetch(lightTable, int(index >> 2));
    uvec2 two = (index & 2u) != 0u ? four.zw : four.xy;
    return (index & 1u) != 0u ? two.y : two.x;
}

const bool HAS_LOCAL_LIGHTS =
    HAS(FEATURE_TRIANGLE_LIGHTS) || HAS(FEATURE_SPHERE_LIGHTS) || HAS(FEATURE_POINT_LIGHTS) || HAS(FEATURE_AREA_LIGHTS);
const bool HAS_DISTANT_LIGHTS = HAS(FEATURE_SKY_IMAGE) || HAS(FEATURE_SUNS) || HAS(FEATURE_PLANE_LIGHTS);

// The point that light is gathered at.
struct Receiver {
    vec3 position;
    vec3 normal;  // zero if it takes light from both sides
};

struct LightSample {
    vec3 direction;  // towards the light
    vec3 end;        // where the shadow ray stops, just short of it
    bool isDistant;  // it does not stop
    vec3 radiance;   // of a delta light: the irradiance
    float pdf;       // per steradian; of a delta light: the probability. 0 if there is no sample.
    bool isDelta;
};

const LightSample NO_LIGHT = LightSample(vec3(0.0, 0.0, 1.0), vec3(0.0), true, vec3(0.0), 0.0, false);
