// The stage at the end of a ray: the light that it found there, a shadow ray, and the next ray.
#include "transport/shadow.glsl"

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

Bsdf bsdfAt(Surface s, vec3 view) {
    vec3 wo = view * s.shading;
    return makeBsdf(s.material, vec3(wo.xy, max(wo.z, 1e-6)), s.isFront, s.coatNormal * s.shading);
}

bool samplesLights(Path path, Bsdf bsdf) {
    return (HAS_LOCAL_LIGHTS || HAS_DISTANT_LIGHTS) && samplingOf(path) == SAMPLING_MIS && !bsdf.isDelta;
}

// Draws one of this hit's light samples, and gives the path its shadow ray if that is worth tracing.
void aimAtLight(inout Path path, Surface s, Bsdf bsdf, Guide guide, uint index) {
    vec2 u = pixelSample(sampleIndexOf(path) * frame.lightSamples + index, path.of.place, seedFor(path, FOR_LIGHT));
    LightSample light = sampleLights(path.previous, u, drawNoise(path) + index);
    vec3 wi = light.direction * s.shading;
    Scatter scatter = evalBsdf(bsdf, wi);
    float chance = shadowChance(guide, bsdf);
    if (light.pdf == 0.0 || maxOf(scatter.value * light.radiance) <= 0.0 || unitFloat(hash(path.salt, 0u)) >= chance)
        return;

    float count = float(frame.lightSamples);
    float weight =
        light.isDelta ? 1.0 : misWeight(count * light.pdf, guidedPdf(guide, bsdf, scatter.pdf, light.direction));
    vec3 radiance = scatter.value * light.radiance * (weight / (light.pdf * chance));
    if (HAS(FEATURE_ABSORPTION) && !light.isDistant)
        radiance *= exp(-absorptionAlong(path, s, wi) * length(light.end - s.position));
    path.shadow = shadowToward(s, light, contribution(path, radiance, path.bounces + 1u) / count);
    noteAiming(path, guide, bsdf);
}

// Russian roulette. It goes by what the surface reflects, not by the sampled direction's weight: that is low just
// where the guide expects much light.
float survivalChance(Path path, Bsdf bsdf) {
    float reflected = isPbr(bsdf) || isGlass(bsdf) ? 1.0 : maxOf(albedo(bsdf));
    float lenience = frame.guiding != 0u ? 4.0 : 2.0;  // guided paths thin themselves out
    return path.bounces < 1u ? 1.0
                             : min(lenience * reflected * maxOf(path.throughput), path.bounces < 64u ? 1.0 : 0.99);
}

void sampleNextRay(inout Path path, Surface s, Bsdf bsdf, Guide guide) {
    vec2 choices = draw(path, FOR_CHOICES);
    vec3 u = vec3(draw(path, FOR_BSDF), choices.y);
    float survival = survivalChance(path, bsdf);
    if (choices.x >= survival) return;

    bool isBlind = HAS(FEATURE_UNIFORM_SAMPLING) && samplingOf(path) == SAMPLING_UNIFORM && !isSharp(bsdf);
    float versine = bsdf.transmits ? 2.0 : 1.0;
    vec3 guided;
    vec3 wi = drawGuided(guide, bsdf, u, guided) ? guided * s.shading
              : isBlind                          ? sampleCone(u.xy, versine)
                                                 : sampleBsdf(bsdf, u);
    vec3 direction = normalize(s.shading * wi);
    Scatter scatter = bsdf.isDelta ? Scatter(deltaWeight(bsdf, wi), 1.0) : evalBsdf(bsdf, wi);
    float pdf = isBlind ? conePdf(versine) : guidedPdf(guide, bsdf, scatter.pdf, direction);
    if (wi == NO_DIRECTION || pdf == 0.0 || scatter.value == vec3(0.0)) return;

    path.throughput *= scatter.value / (pdf * survival);
    path.pdf = bsdf.isDelta || samplingOf(path) != SAMPLING_MIS ? 0.0 : pdf;
    if (HAS(FEATURE_ABSORPTION)) path.absorption = absorptionAlong(path, s, wi);
    path.ray = Ray(rayOrigin(s, direction), direction);
    path.next = STAGE_INTERSECT;
    ++path.bounces;
    noteScattering(path, guide, bsdf, pdf);
}

// With several shadow rays, the path comes back here after each one but the last.
void scatter(inout Path path, Surface s, Bsdf bsdf, Guide guide) {
    uint index = HAS(FEATURE_MANY_SHADOW_RAYS) ? path.lightsDrawn : 0u;
    path.previous = Receiver(s.position + s.clearance * s.normal, bsdf.transmits ? vec3(0.0) : s.shading[2]);
    path.salt = hash(drawNoise(path) + index);
    if (samplesLights(path, bsdf)) aimAtLight(path, s, bsdf, guide, index);
    bool comesBack = HAS(FEATURE_MANY_SHADOW_RAYS) && samplesLights(path, bsdf) && index + 1u < frame.lightSamples;
    path.lightsDrawn = comesBack ? index + 1u : 0u;
    if (comesBack) {
        path.next = STAGE_SHADE;
    } else {
        sampleNextRay(path, s, bsdf, guide);
    }
}

void shade(inout Path path) {
    path.next = STAGE_FINISH;
    if (path.hit.instance == NONE) {
        noteArrival(path, gatherDistant(path, path.ray.direction));
        return;
    }
    Surface s = surfaceAt(path.ray, path.hit);
    if (path.bounces == 0u && s.catchesShadows) return;  // passes/matte.comp takes over
    bool isNew = !HAS(FEATURE_MANY_SHADOW_RAYS) || path.lightsDrawn == 0u;
    if (HAS(FEATURE_ABSORPTION) && isNew) absorb(path, s, path.hit.distance);
    vec3 found = isNew ? gather(path, emissionAt(s, path.hit, path.ray.direction, path.previous)) : vec3(0.0);

    bool isUnlit = HAS(FEATURE_PBR) && (s.material.flags & MATERIAL_UNLIT) != 0u;
    bool scatters = path.bounces < frame.maxBounces && !isUnlit;
    if (HAS(FEATURE_DISPERSION) && s.material.dispersion > 0.0) disperse(path, s.material);
    Bsdf bsdf = bsdfAt(s, -path.ray.direction);
    Guide guide = guideAt(s.position, s.shading[2]);
    if (isNew) noteArrival(path, scatters ? found + expectedLight(path, guide, bsdf) : found);
    if (scatters) scatter(path, s, bsdf, guide);
}
