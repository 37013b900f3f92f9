// The light that a path gathers, and its weights.
#include "light/lights.glsl"
#include "transport/state.glsl"

uint samplingOf(Path path) {
    return 2u * (frame.origin.x + path.of.pixel.x) < frame.filmSize.x ? frame.sampling.x : frame.sampling.y;
}

// The power heuristic (Veach and Guibas 1995), as a ratio so that sharp lobes do not overflow.
float misWeight(float pdf, float otherPdf) {
    return 1.0 / (1.0 + square(min(otherPdf / pdf, 1e18)));
}

// What light that has scattered `bounces` times adds to the picture.
vec3 contribution(Path path, vec3 radiance, uint bounces) {
    if (frame.onlyBounce != NONE && bounces != frame.onlyBounce) return vec3(0.0);
    vec3 value = path.throughput * radiance;
    bool capped = frame.indirectClamp > 0.0 && bounces > 1u && maxOf(value) > frame.indirectClamp;
    return capped ? value * (frame.indirectClamp / maxOf(value)) : value;
}

void addLight(inout Path path, vec3 value, uint bounces) {
    path.radiance += value;
    if (HAS(FEATURE_BOUNCE_LAYERS)) path.byBounce += outerProduct(value, vec3(equal(uvec3(bounces), uvec3(0, 1, 2))));
}

// These two return what they have added.
vec3 gather(inout Path path, Arrival arrival) {
    float weight = path.pdf > 0.0 ? misWeight(path.pdf, float(frame.lightSamples) * arrival.pdf) : 1.0;
    vec3 light = contribution(path, arrival.radiance * weight, path.bounces);
    addLight(path, light, path.bounces);
    return light;
}

vec3 gatherDistant(inout Path path, vec3 direction) {
    float chance = distantChance(path.previous);
    bool isHidden = frame.hidesSky != 0u && path.bounces == 0u;
    vec3 light = gather(path, isHidden ? Arrival(frame.background, 0.0) : skyAlong(direction, chance));
    for (uint i = 0u; HAS(FEATURE_SUNS) && i < scene.distantCount && !isHidden; ++i)
        light += gather(path, sunAlong(i, direction, chance));
    return light;
}
