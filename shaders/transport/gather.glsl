// Adds light to a path's radiance, applying the MIS weights, the indirect clamp and the split with the photon map.
#include "light/lights.glsl"
#include "light/photon_map.glsl"
#include "transport/light_groups.glsl"

// The SAMPLING_* strategy for the path's pixel. The left and right halves of the film can use different ones.
uint samplingOf(Path path) {
    return 2u * (frame.origin.x + path.of.pixel.x) < frame.filmSize.x ? frame.sampling.x : frame.sampling.y;
}

// The power heuristic (Veach and Guibas 1995), written as a ratio so that the large pdfs of narrow lobes do not
// overflow.
float misWeight(float pdf, float otherPdf) {
    return 1.0 / (1.0 + square(min(otherPdf / pdf, 1e18)));
}

// The contribution to the pixel of radiance that scatters `bounces` times on its way to the camera. This applies the
// throughput, the single-bounce filter frame.onlyBounce and the indirect clamp.
vec3 contribution(Path path, vec3 radiance, uint bounces) {
    if (frame.onlyBounce != NONE && bounces != frame.onlyBounce) return vec3(0.0);
    vec3 value = path.throughput * radiance;
    bool capped = frame.indirectClamp > 0.0 && bounces > 1u && maxOf(value) > frame.indirectClamp;
    return capped ? value * (frame.indirectClamp / maxOf(value)) : value;
}

bool gathersPhotons(Path path) {
    return HAS(FEATURE_CAUSTICS) && frame.photons > 0u && (IS_PHOTON || samplingOf(path) == SAMPLING_MIS);
}

// A lampshade both casts and receives. A camera path gathers photons on it unless it has already done so at the surface
// before, whose photons have come by way of the lampshade.
bool castsCaustics(Path path, Surface s) {
    bool isGlossyCaster = HAS(FEATURE_PBR) && (s.material.flags & MATERIAL_GLOSSY_CASTER) != 0u &&
                          s.material.metallic > GLOSSY_CASTER_METALLIC &&
                          s.material.roughness < frame.maxCasterRoughness;
    bool isCastingLampshade = s.isLampshade && (IS_PHOTON || maxOf(path.photonPart) > 0.0);
    return gathersPhotons(path) && (isGlossyCaster || isCastingLampshade || (s.material.flags & MATERIAL_CASTS) != 0u);
}

uint unlitByAt(Hit hit) {
    if (!HAS(FEATURE_LIGHT_LINKS)) return 0u;
    Instance instance = instanceAt(hit.instance);
    return instance.details != NONE ? detailsOf(instance).unlitBy : 0u;
}

// The weight of a light that a ray finds after leaving a caster. It removes the part that the photon map has already
// contributed earlier on the path.
vec3 leftByPhotons(Path path, Arrival arrival) {
    return HAS(FEATURE_CAUSTICS) && is(path, PATH_CAUSTIC)
               ? 1.0 - path.photonPart * photonShare(arrival.pdf, false, arrival.distance)
               : vec3(1.0);
}

void addLight(inout Path path, vec3 value, uint bounces, uint group) {
    addToGroup(path.of.pixel, group, value);
    value *= mixOf(group);
    bounces = max(bounces, uint(is(path, PATH_CROSSED_MEDIUM)));
    path.radiance += value;
    if (HAS(FEATURE_BOUNCE_LAYERS)) path.byBounce += outerProduct(value, vec3(equal(uvec3(bounces), uvec3(0, 1, 2))));
}

// Adds the emission that the path's ray found, with its MIS weight against next-event estimation. This function and
// gatherDistant return the contribution that they added.
vec3 gather(inout Path path, Arrival arrival) {
    float weight = path.pdf > 0.0 ? misWeight(path.pdf, float(frame.lightSamples) * arrival.pdf) : 1.0;
    if (!shinesOn(arrival.flags, path.unlitBy)) return vec3(0.0);
    vec3 light = contribution(path, arrival.radiance * weight * leftByPhotons(path, arrival), orderOf(path));
    addLight(path, light, orderOf(path), groupOf(arrival.flags));
    return light;
}

vec3 gatherDistant(inout Path path, vec3 direction) {
    float chance = distantChance(path.previous);
    bool isHidden = frame.hidesSky != 0u && showsBackground(path);
    vec3 light = gather(path, isHidden ? Arrival(frame.background, 0.0, 0u, FAR) : skyAlong(direction, chance));
    for (uint i = 0u; HAS(FEATURE_SUNS) && i < scene.distantCount && !isHidden; ++i)
        light += gather(path, sunAlong(i, direction, chance, isFromCamera(path)));
    return light;
}

// Adds the photon map's estimate, and returns the contribution. `response` converts the photons' flux into radiance
// along the path.
vec3 gatherPhotons(inout Path path, Photons photons, vec3 response, uint bouncesHere) {
    if (path.bounces + bouncesHere + photons.bounces > frame.maxBounces) return vec3(0.0);
    uint order = orderOf(path) + bouncesHere + photons.bounces;
    vec3 light = contribution(path, photons.flux * response, order);
    addLight(path, light, order, groupOfPhotons());
    return light;
}
