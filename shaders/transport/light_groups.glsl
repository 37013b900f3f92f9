// Keeps the light of each group apart. A pixel has one path at a time, so that path can sum its light by group in an
// image, and needs no registers for it. When it ends, the sums join the groups' running means.
#include "transport/film.glsl"
#include "transport/state.glsl"

// For each group a slice with its mean, and after all those, one with the present path's sum.
layout(rgba32f) uniform restrict image2DArray groupLight;

uint keptGroups() {
    return HAS(FEATURE_LIGHT_GROUPS) && !IS_PHOTON && frame.keepsGroups != 0u ? scene.lightGroups : 0u;
}

ivec3 sumOfGroup(uvec2 pixel, uint group) {
    return ivec3(pixel, scene.lightGroups + group);
}

void clearGroupSums(uvec2 pixel) {
    for (uint group = 0u; group < keptGroups(); ++group) imageStore(groupLight, sumOfGroup(pixel, group), vec4(0.0));
}

void addToGroup(uvec2 pixel, uint group, vec3 value) {
    if (keptGroups() == 0u || value == vec3(0.0)) return;
    imageStore(groupLight, sumOfGroup(pixel, group),
               imageLoad(groupLight, sumOfGroup(pixel, group)) + vec4(value, 0.0));
}

// The means hold `count` samples so far.
void addGroupSums(uvec2 pixel, float count) {
    for (uint group = 0u; group < keptGroups(); ++group) {
        vec4 sum = imageLoad(groupLight, sumOfGroup(pixel, group));
        ivec3 texel = ivec3(pixel, group);
        imageStore(groupLight, texel,
                   meanWith(imageLoad(groupLight, texel), count, isFinite(sum.rgb) ? sum : vec4(0.0)));
    }
}

// A cell of the photon map cannot tell groups apart, so each pass traces the photons of just one, and they count for
// all passes. Returns that group.
uint groupOfPhotons() {
    return HAS(FEATURE_LIGHT_GROUPS) ? frame.firstSample % max(scene.lightGroups, 1u) : 0u;
}
