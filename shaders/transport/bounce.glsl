// One bounce of a path: takes the results of two rays, and asks for the next two.
#include "bsdf/bsdf.glsl"
#include "transport/path.glsl"

// Beer's law over the segment that ends here. Meeting a solid from behind shows that the ray was inside it.
void absorb(inout Path path, Surface s, float distance) {
    if (!s.isFront && (s.material.flags & MATERIAL_SOLID) != 0u) path.absorption = s.material.absorption;
    path.throughput *= exp(-path.absorption * distance);
}

vec3 absorptionAlong(Path path, Surface s, vec3 wi) {
    bool crosses = wi.z < 0.0 && (s.material.flags & MATERIAL_SOLID) != 0u;
    return crosses ? (s.isFront ? s.material.absorption : vec3(0.0)) : path.absorption;
}

// From the first dispersive surface on, the path carries one wavelength, in a colour that averages to white.
// The index follows Cauchy's equation, as in KHR_materials_dispersion.
void disperse(inout Path path, inout Material m) {
    if (path.wavelength == 0.0) {
        float t = draw(path, FOR_WAVELENGTH).x;
        path.wavelength = mix(440.0, 650.0, t);
        path.throughput *= vec3(4.0, 2.0, 4.0) * max(1.0 - 2.0 * abs(t - vec3(1.0, 0.5, 0.0)), 0.0);
    }
    m.ior = max(m.ior + (m.ior - 1.0) * m.dispersion / 20.0 * (523655.0 / square(path.wavelength) - 1.5168), 1.0);
}

// Draws light sample `index` of this bounce. Sets the shadow ray, and returns what it adds if it gets through.
vec3 aimAtLight(Path path, Surface s, Bsdf bsdf, uint index, inout Query query) {
    vec2 u = sobol2(frame.sampleIndex * frame.lightSamples + index, seedFor(path, FOR_LIGHT));
    LightSample light = sampleLights(path.previous, u, drawNoise(path) + index);
    vec3 wi = light.direction * s.shading;
    Scatter scatter = evalBsdf(bsdf, wi);
    if (light.pdf == 0.0 || maxOf(scatter.value * light.radiance) <= 0.0) return vec3(0.0);

    vec3 origin = rayOrigin(s, light.direction);
    query.shadow = Ray(origin, light.isDistant ? light.direction : light.end - origin);
    query.shadowReach = light.isDistant ? FAR : 1.0;
    float pdf = light.pdf * float(frame.lightSamples);
    vec3 radiance = scatter.value * light.radiance * ((light.isDelta ? 1.0 : misWeight(pdf, scatter.pdf)) / pdf);
    if (HAS(FEATURE_ABSORPTION) && !light.isDistant)
        radiance *= exp(-absorptionAlong(path, s, wi) * length(light.end - origin));
    return contribution(path, radiance, path.bounces + 1u);
}

// All shadow rays but the last are traced on the spot. Returns their number.
uint sampleDirectLight(inout Path path, Surface s, Bsdf bsdf, inout Query query) {
    for (uint i = 1u; HAS(FEATURE_MANY_SHADOW_RAYS) && i < frame.lightSamples; ++i) {
        Query extra = NO_RAYS;
        extra.salt = hash(query.salt, i);
        vec3 unshadowed = aimAtLight(path, s, bsdf, i, extra);
        Traversal traversal;
        beginTraversal(traversal, extra);
        finishTraversal(traversal);
        if (!traversal.blocked) path.radiance += unshadowed;
    }
    path.unshadowed = aimAtLight(path, s, bsdf, 0u, query);
    return frame.lightSamples - 1u;
}

// Russian roulette.
bool survives(inout Path path, float u) {
    float chance = path.bounces < 2u ? 1.0 : min(2.0 * maxOf(path.throughput), path.bounces < 64u ? 1.0 : 0.99);
    path.throughput /= chance;
    return u < chance && maxOf(path.throughput) != 0.0;
}

void sampleNextRay(inout Path path, Surface s, Bsdf bsdf, inout Query query) {
    vec2 choices = draw(path, FOR_CHOICES);
    vec3 u = vec3(draw(path, FOR_BSDF), choices.y);
    bool isBlind = HAS(FEATURE_UNIFORM_SAMPLING) && frame.sampling == SAMPLING_UNIFORM && !bsdf.isDelta;
    float versine = bsdf.transmits ? 2.0 : 1.0;
    vec3 wi = isBlind ? sampleCone(u.xy, versine) : sampleBsdf(bsdf, u);
    Scatter scatter = bsdf.isDelta ? Scatter(deltaWeight(bsdf, wi), 1.0) : evalBsdf(bsdf, wi);
    if (isBlind) scatter.pdf = conePdf(versine);
    if (wi == NO_DIRECTION || scatter.pdf == 0.0) return;

    path.throughput *= scatter.value / scatter.pdf;
    path.pdf = bsdf.isDelta || frame.sampling != SAMPLING_MIS ? 0.0 : scatter.pdf;
    if (HAS(FEATURE_ABSORPTION)) path.absorption = absorptionAlong(path, s, wi);
    ++path.bounces;
    if (!survives(path, choices.x)) return;
    vec3 direction = normalize(s.shading * wi);
    query.ray = Ray(rayOrigin(s, direction), direction);
    query.reach = FAR;
}

// Returns the rays to trace next; with none, the path has ended. `rays` counts those traced here.
Query bounce(inout Path path, Traversal traced, inout uint rays) {
    Query query = NO_RAYS;
    Ray ray = traced.query.ray;
    if (!traced.blocked) path.radiance += path.unshadowed;
    path.unshadowed = vec3(0.0);
    if (traced.query.reach == 0.0) return query;
    if (traced.hit.instance == NONE) {
        gatherDistant(path, ray.direction);
        return query;
    }

    Surface s = surfaceAt(ray, traced.hit);
    if (HAS(FEATURE_ABSORPTION)) absorb(path, s, traced.hit.distance);
    gather(path, emissionAt(s, traced.hit, ray.direction, path.previous));
    if (path.bounces >= frame.maxBounces || (HAS(FEATURE_PBR) && (s.material.flags & MATERIAL_UNLIT) != 0u))
        return query;

    if (HAS(FEATURE_DISPERSION) && s.material.dispersion > 0.0) disperse(path, s.material);
    vec3 wo = -ray.direction * s.shading;
    Bsdf bsdf = makeBsdf(s.material, vec3(wo.xy, max(wo.z, 1e-6)), s.isFront, s.coatNormal * s.shading);
    path.previous = Receiver(s.position + s.clearance * s.normal, bsdf.transmits ? vec3(0.0) : s.shading[2]);
    query.salt = hash(drawNoise(path));
    bool hasLights = HAS(FEATURES_LOCAL_LIGHTS | FEATURES_DISTANT_LIGHTS);
    if (hasLights && frame.sampling == SAMPLING_MIS && !bsdf.isDelta) rays += sampleDirectLight(path, s, bsdf, query);
    sampleNextRay(path, s, bsdf, query);
    return query;
}

uint rayCount(Query query) {
    return uint(query.reach > 0.0) + uint(query.shadowReach > 0.0);
}
