#include "math/sequence.glsl"
#include "math/warps.glsl"
#include "shared/bindings.glsl"

// The sky's sampling tables, followed by the lights, the light tree, the lookup from triangles to lights, and the
// caustic casters. SceneBlock says where each begins.
uniform usamplerBuffer lightTable;

Light lightAt(uint index) {
    return loadLight(lightTable, scene.firstLight + index);
}

// The lookup tells which light a ray has hit. It starts with one word for each instance: where that instance's entries
// begin, or NONE. Each triangle's entry is a light's index, NONE, or LOOKUP_QUARTERED together with the place of four
// further entries, for a triangle whose emission is uneven and which has been subdivided.
uint lightLookup(uint index) {
    index += scene.firstLookup;
    uvec4 four = texelFetch(lightTable, int(index >> 2));
    uvec2 two = (index & 2u) != 0u ? four.zw : four.xy;
    return (index & 1u) != 0u ? two.y : two.x;
}

const bool HAS_LOCAL_LIGHTS =
    HAS(FEATURE_TRIANGLE_LIGHTS) || HAS(FEATURE_SPHERE_LIGHTS) || HAS(FEATURE_POINT_LIGHTS) || HAS(FEATURE_AREA_LIGHTS);
const bool HAS_DISTANT_LIGHTS = HAS(FEATURE_SKY_IMAGE) || HAS(FEATURE_SUNS) || HAS(FEATURE_PLANE_LIGHTS);

uint groupOf(uint flags) {
    return HAS(FEATURE_LIGHT_GROUPS) ? flags >> LIGHT_GROUP_SHIFT & 15u : 0u;
}

vec3 mixOf(uint group) {
    return HAS(FEATURE_LIGHT_GROUPS) && scene.lightGroups > 0u ? loadGroupMix(lightTable, scene.firstMix + group).factor
                                                               : vec3(1.0);
}

// Whether a light with these flags shines on a surface with this ObjectDetails::unlitBy.
bool shinesOn(uint flags, uint unlitBy) {
    uint link = flags >> LIGHT_LINK_SHIFT;
    return !HAS(FEATURE_LIGHT_LINKS) || link == 0u || (unlitBy >> (link - 1u) & 1u) == 0u;
}

// The shading point that a light is sampled for.
struct Receiver {
    vec3 position;
    vec3 normal;  // zero if it takes light from both sides
};

struct LightSample {
    vec3 direction;  // towards the light
    vec3 end;        // where the shadow ray stops, just short of the light
    bool isDistant;  // the shadow ray has no end
    vec3 radiance;   // for a delta light, the irradiance instead
    float pdf;       // per steradian, or for a delta light a probability; 0 if there is no sample
    bool isDelta;
    uint flags;  // those of the light, for its group and its link
};

const LightSample NO_LIGHT = LightSample(vec3(0.0, 0.0, 1.0), vec3(0.0), true, vec3(0.0), 0.0, false, 0u);
