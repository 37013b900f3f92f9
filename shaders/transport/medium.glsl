// The medium stage, which handles a ray segment inside a scattering medium or a subsurface random walk. It performs
// next-event estimation for the segment, and then free-flight sampling, which may scatter the path before it reaches
// its hit.
#include "transport/shadow.glsl"

Medium mediumAround(Path path) {
    if (!HAS(FEATURE_SUBSURFACE) || !is(path, PATH_IN_SUBSURFACE)) return mediumOf(path.interior);
    vec3 extinction = materialAt(path.subsurface.material).subsurfaceExtinction;
    return Medium(extinction, extinction * path.subsurface.albedo, 0.0);
}

vec3 sharesOf(vec3 weights) {
    return weights / max(sumOf(weights), 1e-30);
}

// Whether to perform next-event estimation on this segment. A shadow ray cannot leave a refractive solid, so inside one
// it is worthwhile only if the scene has local lights, which might be inside too.
bool isLit(Path path) {
    if (IS_PHOTON || !(HAS_LOCAL_LIGHTS || HAS_DISTANT_LIGHTS) || is(path, PATH_IN_SUBSURFACE) ||
        samplingOf(path) != SAMPLING_MIS)
        return false;
    uint owner = ownerOf(path.interior);
    return owner == 0u || (materialOf(owner).flags & MATERIAL_NULL_SURFACE) != 0u || scene.hasLocalLights != 0u;
}

// Returns the centre of a local light, chosen by its importance at `point`, as the target of equiangular sampling.
vec3 lightNear(vec3 point, uint noise) {
    float u = 1.0 - leastLocalChance() * mix(0.01, 0.99, unitFloat(noise));  // Such a number skips distant lights.
    float chance;
    uint index = chooseLight(Receiver(point, vec3(0.0)), u, noise, chance);
    Light light = lightAt(index == NONE ? scene.distantCount : max(index, scene.distantCount));
    if (light.kind == LIGHT_SPHERE) return transformPoint(worldFromObjectOf(instanceAt(light.instance)), vec3(0.0));
    return light.kind == LIGHT_TRIANGLE ? (light.a + light.b + light.c) / 3.0 : light.a;
}

// Next-event estimation with one shadow ray for the whole segment. Its origin is sampled from a mixture of free-flight
// sampling, which follows the transmittance, and equiangular sampling, which follows a nearby light's falloff.
void sampleDirectLightInMedium(inout Path path, Medium m, vec3 start, float span) {
    vec3 shares = sharesOf(path.throughput * m.scattering / max(m.extinction, 1e-30));
    span = min(span, 20.0 / minOf(mix(m.extinction, vec3(FAR), equal(shares, vec3(0.0)))));
    if (!(span > 0.0 && sumOf(shares) > 0.5)) return;
    vec2 u = draw(path, FOR_MEDIUM_POINT);
    Equiangular equiangular = Equiangular(0.0, 1.0, vec2(0.0, 1.0));
    if (HAS_LOCAL_LIGHTS && scene.hasLocalLights != 0u)
        equiangular = equiangularAbout(
            start, path.ray.direction, span,
            lightNear(start + sampleBoundedFreeFlight(m, shares, span, u.y) * path.ray.direction, drawNoise(path)));
    float equiangularShare =
        HAS_LOCAL_LIGHTS && scene.hasLocalLights != 0u && equiangular.angles.y - equiangular.angles.x > 1e-3 ? 0.6
                                                                                                             : 0.0;
    float distance = choose(equiangularShare, u.x) ? clamp(sampleEquiangular(equiangular, u.x), 0.0, span)
                                                   : sampleBoundedFreeFlight(m, shares, span, u.x);
    float pdf = (1.0 - equiangularShare) * boundedFreeFlightPdf(m, shares, span, distance) +
                (equiangularShare > 0.0 ? equiangularShare * equiangularPdf(equiangular, distance) : 0.0);

    vec3 point = start + distance * path.ray.direction;
    LightSample light = sampleLights(Receiver(point, vec3(0.0)), draw(path, FOR_MEDIUM_LIGHT), drawNoise(path));
    if (light.pdf == 0.0 || light.radiance == vec3(0.0)) return;
    float phase = phaseFunction(dot(path.ray.direction, light.direction), m.anisotropy);
    float weight = (light.isDelta ? 1.0 : misWeight(light.pdf, phase)) * phase / (light.pdf * pdf);
    vec3 radiance = light.radiance * m.scattering * transmittanceOver(m, distance) * weight;
    path.shadow =
        shadowToward(point, light, contribution(path, radiance, path.bounces + 1u), path.interior, path.bounces + 1u);
    noteShadowRayFromMedium(path);
}

Cell cellIn(Medium m, vec3 point) {
    return cellAt(point, vec3(0.0), 1.0 / maxOf(m.extinction));
}

// Scatters the path at `point`: gathers photons, applies Russian roulette and samples the phase function.
// `hasSampledLight` says whether next-event estimation was performed on this segment, in which case the new ray needs
// an MIS weight.
void scatterInMedium(inout Path path, Medium m, vec3 point, bool hasSampledLight) {
    path.throughput *= m.scattering;
    path.flags = path.flags & ~(PATH_CAUSTIC | PATH_MIRRORED | PATH_AT_AREA_LIGHT) | PATH_SCATTERED |
                 (is(path, PATH_IN_SUBSURFACE) ? 0u : PATH_EXTRA_ORDER);
    path.photonPart = vec3(gathersPhotons(path) && !is(path, PATH_IN_SUBSURFACE));
    if (HAS(FEATURE_CAUSTICS) && path.photonPart.x > 0.0) {
        Cell cell = cellIn(m, point);
        Photons photons = photonsIn(cell);
        gatherPhotons(path, photons,
                      vec3(phaseFunction(dot(path.ray.direction, photons.direction), m.anisotropy) / square(cell.side)),
                      0u);
    }
    float survival = path.events < MOST_EVENTS ? min(2.0 * maxOf(path.throughput), 1.0) : 0.0;
    if (unitFloat(drawNoise(path)) >= survival) return;
    vec3 turned = samplePhase(draw(path, FOR_PHASE), m.anisotropy);
    path.throughput /= survival;
    path.previous = Receiver(point, vec3(0.0));
    path.unlitBy = 0u;
    // gather assumes frame.lightSamples shadow rays, but a medium traces only one. This factor cancels that.
    path.pdf = hasSampledLight ? phaseFunction(turned.z, m.anisotropy) * float(frame.lightSamples) : 0.0;
    sendAlong(path, Ray(point, normalize(frameAround(path.ray.direction) * turned)));
    ++path.events;
    // Next-event estimation and area lights need the whole of the next segment. Without them, the free-flight distance
    // can be sampled now, and the ray traced only that far.
    if (!hasSampledLight && (!HAS(FEATURE_AREA_LIGHTS) || scene.areaBoxCount == 0u || is(path, PATH_IN_SUBSURFACE)))
        path.reach = sampleFreeFlight(m, sharesOf(path.throughput), draw(path, FOR_FREE_FLIGHT).x);
}

void crossMedium(inout Path path) {
    path.next = stageAtHit(path);
    vec3 start = path.ray.origin + beginningOf(path) * path.ray.direction;
    Medium m = resolvable(mediumAround(path), start);
    if (!scatters(m) || frame.maxBounces == 0u) return;
    // The path must not scatter between a back face and the place that the face was shifted to, which is outside.
    float end = path.hit.distance - (path.hit.distance < FAR ? 1.25 * backFaceShift(path.ray, path.hit.distance) : 0.0);
    float span = max(end - beginningOf(path), 0.0);
    bool samplesLight = isLit(path);
    if (samplesLight) sampleDirectLightInMedium(path, m, start, span);

    vec3 shares = sharesOf(path.throughput);
    float freeFlight = path.reach < FAR ? path.reach : sampleFreeFlight(m, shares, draw(path, FOR_FREE_FLIGHT).x);
    bool isEndless = path.hit.instance == NONE && !isAtAreaLight(path);
    bool collides = freeFlight < FAR && (freeFlight < span || isEndless);
    vec3 kept = transmittanceOver(m, collides ? freeFlight : span);
    path.throughput *= kept / (collides ? freeFlightPdf(m, shares, freeFlight) : dot(shares, kept));
    path.flags |= PATH_CROSSED_MEDIUM;
    if (!collides) return;

    path.next = STAGE_FINISH;
    vec3 point = start + freeFlight * path.ray.direction;
    if (!IS_PHOTON) {
        scatterInMedium(path, m, point, samplesLight);
    } else {
        Cell cell = cellIn(m, point);
        deposit(cell, Photons(path.throughput / cell.side, -path.ray.direction, path.bounces), drawNoise(path));
    }
}

// Applies Beer's law to a segment whose transmittance crossMedium has not already accounted for.
void attenuate(inout Path path) {
    if (!HAS_INTERIORS || is(path, PATH_IN_SUBSURFACE) || (scatters(mediumOf(path.interior)) && frame.maxBounces > 0u))
        return;
    path.throughput *= transmittanceInside(path.interior, path.ray.origin, path.hit.distance - beginningOf(path));
}
