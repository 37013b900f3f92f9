// Treats all lights together as one distribution of directions. It can be sampled for next-event estimation, and its
// pdf can be evaluated for MIS when a scattered ray hits a light.
#include "light/emitters.glsl"
#include "light/sky.glsl"
#include "light/tree.glsl"

// An infinite floor has points so far away that the rounding error of a shadow ray from there covers the whole model
// around a lamp. Such a ray tests nearly every triangle, and a whole GPU waits for it. Russian roulette leaves most of
// them out. The chance falls as the light does, so no survivor is brighter than the floor where the roulette begins.
float chanceFromAfar(vec3 from, LightSample s) {
    if (!HAS(FEATURE_PLANES) || !HAS_LOCAL_LIGHTS || scene.planeCount == 0u || s.isDistant) return 1.0;
    float reach = 256.0 * (frame.focusDistance + distance(s.end, frame.eye));
    return min(square(reach / distance(from, s.end)), 1.0);
}

LightSample sampleLights(Receiver receiver, vec2 u, uint spare) {
    float chance;
    uint index = chooseLight(receiver, u.x, spare, chance);
    if (index == NONE) return NO_LIGHT;
    Light light = lightAt(index);
    vec3 from = receiver.position;
    vec2 weights = vec2(0.0);

    LightSample s = NO_LIGHT;
    if (HAS(FEATURE_SKY_IMAGE) && light.kind == LIGHT_SKY) s = sampleSky(u);
    if (HAS(FEATURE_SUNS) && light.kind == LIGHT_SUN) s = sampleSun(light, u);
    if (HAS(FEATURE_PLANE_LIGHTS) && light.kind == LIGHT_PLANE) s = samplePlane(light, from, u);
    if (HAS(FEATURE_POINT_LIGHTS) && light.kind == LIGHT_POINT) s = samplePoint(light, from);
    if (HAS(FEATURE_AREA_LIGHTS) && light.kind == LIGHT_AREA) s = sampleAreaLight(light, from, u);
    if (HAS(FEATURE_SPHERE_LIGHTS) && light.kind == LIGHT_SPHERE) s = sampleSphere(light, from, u);
    if (HAS(FEATURE_TRIANGLE_LIGHTS) && light.kind == LIGHT_TRIANGLE) s = sampleTriangleLight(light, from, u, weights);
    if (HAS(FEATURE_VARYING_LIGHTS) && light.instance != NONE) {
        s.radiance = varyingEmission(light, weights, s.end) *
                     (light.kind == LIGHT_SPHERE ? coneFalloff(light, s.direction) : 1.0);
    }
    float survival = chanceFromAfar(from, s);
    if (survival < 1.0) s.radiance *= unitFloat(hash(spare, NONE)) < survival ? 1.0 / survival : 0.0;
    s.pdf *= chance;
    s.flags = light.flags;
    return s;
}

// The radiance that a ray found, and the pdf per steradian with which sampleLights would have produced the same sample.
struct Arrival {
    vec3 radiance;
    float pdf;
    uint flags;  // as a LightSample's
    float distance;
};

const uint SKY_FLAGS = GROUP_OF_SKY << LIGHT_GROUP_SHIFT;

// Returns the index of the light at a hit, or NONE. A triangle with an emission texture may be subdivided into several
// lights, and the loop descends to the piece that contains the hit.
uint lightAt(Hit hit) {
    uint first = lightLookup(hit.instance);
    if (first == NONE) return NONE;
    bool inMesh = HAS(FEATURE_MESHES) && hit.primitive < scene.firstInstance;
    uint entry = lightLookup(first + (inMesh ? loadPrimitive(primitiveTable, hit.primitive).a.w : 0u));
    for (vec2 weights = hit.weights; (SLOTS & SLOT_EMISSION) != 0u && entry != NONE && entry >= LOOKUP_QUARTERED;) {
        weights *= 2.0;
        uint quarter = weights.x >= 1.0 ? 1u : weights.y >= 1.0 ? 2u : weights.x + weights.y < 1.0 ? 0u : 3u;
        weights = abs(weights - vec2(quarter & 1u, quarter >> 1));
        entry = lightLookup(entry - LOOKUP_QUARTERED + quarter);
    }
    return entry;
}

// The emission of the surface that a ray hit. `receiver` is the point at which that ray was sampled.
Arrival emissionAt(Surface s, Hit hit, vec3 direction, Receiver receiver) {
    bool emits = s.isFront || (s.material.flags & MATERIAL_DOUBLE_SIDED) != 0u;
    Arrival arrival = Arrival(emits ? s.material.emission : vec3(0.0), 0.0,
                              groupOf(s.material.flags) << LIGHT_GROUP_SHIFT, hit.distance);
    if (!(HAS(FEATURE_TRIANGLE_LIGHTS) || HAS(FEATURE_SPHERE_LIGHTS) || HAS(FEATURE_PLANE_LIGHTS)) ||
        arrival.radiance == vec3(0.0))
        return arrival;
    uint index = lightAt(hit);
    if (index == NONE) return arrival;

    Light light = lightAt(index);
    arrival.flags = light.flags;
    if (HAS(FEATURE_TRIANGLE_LIGHTS) && light.kind == LIGHT_TRIANGLE) {
        arrival.pdf = trianglePdf(viewTriangle(light, receiver.position), direction, hit.distance);
    } else if (HAS(FEATURE_SPHERE_LIGHTS) && light.kind == LIGHT_SPHERE) {
        // sampleSphere samples only the sphere's front from outside, and only its back from inside.
        bool isOutside = sphereVersine(transformPoint(objectFromWorldOf(light), receiver.position)) < 2.0;
        if (isOutside == s.isFront) arrival.pdf = spherePdf(objectFromWorldOf(light), receiver.position, direction);
        arrival.radiance *= coneFalloff(light, direction);
    }
    if (HAS(FEATURE_PLANE_LIGHTS) && light.kind == LIGHT_PLANE) {
        arrival.pdf = conePdf(1.0) * light.share * distantChance(receiver);
    } else if (HAS_LOCAL_LIGHTS) {
        arrival.pdf *= localChance(receiver, light.trail);
    }
    return arrival;
}

// Here and in sunAlong, `chance` is the distantChance of the point at which the ray was sampled.
Arrival skyAlong(vec3 direction, float chance) {
    vec2 uv = skyCoordinates(direction);
    bool isSampled = HAS(FEATURE_SKY_IMAGE) && scene.skyShare > 0.0;
    return Arrival(skyRadiance(uv), isSampled ? chance * scene.skyShare * skyPdf(uv, direction) : 0.0, SKY_FLAGS, FAR);
}

Arrival sunAlong(uint index, vec3 direction, float chance, bool isFromCamera) {
    Light sun = lightAt(index);
    bool inDisc = sun.kind == LIGHT_SUN && versineBetween(sun.a, direction) < sun.c.x &&
                  !(isFromCamera && (sun.flags & LIGHT_INVISIBLE) != 0u);
    return inDisc ? Arrival(sunRadiance(sun), chance * sun.share * conePdf(sun.c.x), sun.flags, FAR)
                  : Arrival(vec3(0.0), 0.0, 0u, FAR);
}
