// The shade stage, which runs where a ray ends. It adds the emission or sky light found there, gathers photons, sets up
// a shadow ray for next-event estimation, and samples the next ray.
#include "geometry/rounded_edges.glsl"
#include "transport/catcher.glsl"
#include "transport/medium.glsl"
#include "transport/scatter.glsl"

// The index of refraction at a wavelength in nanometres, by Cauchy's equation as in KHR_materials_dispersion.
float iorAt(Material m, float wavelength) {
    if (!HAS(FEATURE_DISPERSION) || m.dispersion == 0.0) return m.ior;
    return max(m.ior + (m.ior - 1.0) * m.dispersion / 20.0 * (523655.0 / square(wavelength) - 1.5168), 1.0);
}

// Returns the material's index of refraction divided by that of the neighbouring solid, if any. At its first dispersive
// surface, the path samples one wavelength and keeps it. The throughput is multiplied by an RGB weight for that
// wavelength, which averages to white over all wavelengths.
float relativeIor(inout Path path, Material m, uint neighbour) {
    bool hasNeighbour = HAS(FEATURE_NESTING) && neighbour != 0u;
    bool disperses = m.dispersion > 0.0 || (hasNeighbour && materialOf(neighbour).dispersion > 0.0);
    if (HAS(FEATURE_DISPERSION) && disperses && path.wavelength == 0.0) {
        float t = draw(path, FOR_WAVELENGTH).x;
        path.wavelength = mix(440.0, 650.0, t);
        path.throughput *= vec3(4.0, 2.0, 4.0) * max(1.0 - 2.0 * abs(t - vec3(1.0, 0.5, 0.0)), 0.0);
    }
    return iorAt(m, path.wavelength) / (hasNeighbour ? iorAt(materialOf(neighbour), path.wavelength) : 1.0);
}

// Ends a subsurface random walk by turning the exit point into a white Lambertian surface that faces outwards. Returns
// the view direction to shade it with.
vec3 leaveSubsurface(inout Surface s) {
    s.normal = -s.normal;
    s.shading = frameAround(-s.shading[2]);
    s.bulge = s.material.emission = vec3(0.0);
    s.material.type = MATERIAL_DIFFUSE;
    s.material.color = vec3(1.0);
    s.material.flags = 0u;
    s.isLampshade = false;
    return s.shading[2];
}

bool samplesLights(Path path, Material m) {
    return (HAS_LOCAL_LIGHTS || HAS_DISTANT_LIGHTS) && !IS_PHOTON && samplingOf(path) == SAMPLING_MIS && !isDelta(m);
}

// A zero normal makes light selection consider all directions. Transmissive surfaces need that. Casters use it too, so
// that the light's pdf matches the one that startPhoton computes.
Receiver receiverAt(Path path, Surface s) {
    bool hasSides = transmits(s.material) || castsCaustics(path, s);
    return Receiver(s.position + s.clearance * s.normal, hasSides ? vec3(0.0) : s.shading[2]);
}

uint lightIndexOf(Path path) {
    return HAS(FEATURE_MANY_SHADOW_RAYS) ? path.lightsDrawn : 0u;
}

LightSample drawLight(Path path, Surface s) {
    uint index = lightIndexOf(path);
    vec2 u = pixelSample(sampleIndexOf(path) * frame.lightSamples + index, path.of.place, seedFor(path, FOR_LIGHT));
    return sampleLights(receiverAt(path, s), u, drawNoise(path) + index);
}

// Next-event estimation: weights the light sample by the BSDF and MIS, and gives the path a shadow ray for it. No ray
// is created if the sample contributes nothing, or if Russian roulette with shadowChance rejects it.
void sampleDirectLight(inout Path path, ShadingPoint site, LightSample light) {
    vec3 wi = light.direction * site.s.shading;
    Scatter scatter = evalBsdf(site.bsdf, wi);
    vec3 radiance = scatter.value * light.radiance;
    if (castsCaustics(path, site.s)) radiance *= 1.0 - path.photonPart * photonShare(light, site.s.position);
    float chance = shadowChance(site.guide, site.bsdf);
    if (light.pdf == 0.0 || maxOf(radiance) <= 0.0 || !shinesOn(light.flags, site.unlitBy) ||
        unitFloat(hash(path.salt, 0u)) >= chance)
        return;

    float count = float(frame.lightSamples);
    float scatterPdf = guidedPdf(site.guide, site.bsdf, scatter.pdf, light.direction);
    radiance *= (light.isDelta ? 1.0 : misWeight(count * light.pdf, scatterPdf)) / (light.pdf * chance);
    uint order = orderOf(path) + 1u;
    path.shadow = shadowToward(rayOrigin(site.s, light.direction), light, contribution(path, radiance, order) / count,
                               interiorAlong(site, wi), order);
    noteShadowRay(path, site.guide, site.bsdf);
}

// Returns the photons at a surface point, with their flux converted to flux per unit area perpendicular to their
// direction. The BSDF's value supplies the cosine.
//
// If neighbouring pixels all read the same cell, they would share its error, and a denoiser would take such blotches
// for a pattern. So each path reads at its own random offset along the surface, of up to half a cell.
Photons photonsAt(Path path, Surface s) {
    if (!gathersPhotons(path) || castsCaustics(path, s)) return NO_PHOTONS;
    vec2 offset = cellSideOf(cellLevelAt(s.position)) * (draw(path, FOR_PHOTON_CELL) - 0.5);
    Cell cell = cellAt(s.position + frameAround(s.normal) * vec3(offset, 0.0), s.normal, FAR);
    Photons photons = photonsIn(cell);
    photons.flux /= CELL_AREA * square(cell.side) * max(abs(dot(photons.direction, s.normal)), 0.02);
    return photons;
}

vec3 gatherPhotonsAt(inout Path path, ShadingPoint site, Photons photons) {
    vec3 wi = photons.direction * site.s.shading;
    if (!HAS(FEATURE_CAUSTICS) || photons.flux == vec3(0.0) || wi.z <= 0.0) return vec3(0.0);
    return gatherPhotons(path, photons, broadPart(site.bsdf, wi, evalBsdf(site.bsdf, wi).value), 1u);
}

// A photon continues through clear sheets and scatters off casters. At any other surface it is stored in the map, and
// so it is on a lampshade that it has not started from.
void scatterPhoton(inout Path path, ShadingPoint site) {
    if (takeNullOrSubsurface(path, site, false)) return;
    bool casts = castsCaustics(path, site.s);
    if (!casts || (site.s.isLampshade && path.bounces > 0u)) {
        deposit(cellAt(site.s.position, site.s.normal, FAR),
                Photons(path.throughput, -path.ray.direction, path.bounces), drawNoise(path));
    }
    if (casts && path.bounces < frame.maxBounces) {
        path.salt = hash(drawNoise(path));
        sampleNextRay(path, site);
    }
}

// Performs next-event estimation and then continues the path. With several light samples at each hit, the path returns
// to the shade stage after each shadow ray, and continues only with the last one.
void scatter(inout Path path, ShadingPoint site, LightSample light, bool mayScatter) {
    uint index = lightIndexOf(path);
    bool samplesLight = mayScatter && samplesLights(path, site.s.material);
    path.salt = hash(drawNoise(path) + index);
    if (samplesLight) sampleDirectLight(path, site, light);
    bool comesBack = HAS(FEATURE_MANY_SHADOW_RAYS) && samplesLight && index + 1u < frame.lightSamples;
    path.lightsDrawn = comesBack ? index + 1u : 0u;
    if (comesBack) {
        path.next = STAGE_SHADE;
    } else if (!takeNullOrSubsurface(path, site, mayScatter) && mayScatter) {
        path.previous = receiverAt(path, site.s);
        path.unlitBy = site.unlitBy;
        sampleNextRay(path, site);
    }
}

void shade(inout Path path) {
    path.next = STAGE_FINISH;
    if (HAS(FEATURE_CATCHER_REFLECTION) && is(path, PATH_MIRRORED)) {
        path.throughput *= mirroredShare(path);
        path.flags = path.flags & ~PATH_MIRRORED | PATH_SCATTERED;
        if (path.throughput == vec3(0.0)) return;
    }
    if (path.hit.instance == NONE) {
        if (HAS(FEATURE_NESTING)) attenuate(path);
        if (IS_PHOTON) return;
        vec3 found = gatherDistant(path, path.ray.direction);
        noteArrival(path, found);
        return;
    }
    ShadingPoint site;
    site.s = surfaceAt(path.ray, path.hit);
    if (!IS_PHOTON && showsBackground(path) && site.s.catchesShadows) {
        mirrorInCatcher(path, site.s);  // kernels/matte.comp computes the catcher's shadows.
        return;
    }
    vec3 view = -path.ray.direction;
    site.unlitBy = unlitByAt(path.hit);
    // Light that has been scattered twice cannot show an edge any more.
    if (path.bounces < 2u || path.pdf == 0.0) roundEdges(site.s, path.hit, view);
    bool leavesSubsurface = HAS(FEATURE_SUBSURFACE) && is(path, PATH_IN_SUBSURFACE) &&
                            (!site.s.isFront || site.s.materialIndex == path.subsurface.material);
    if (leavesSubsurface) view = leaveSubsurface(site.s);
    site.crossing = crossingAt(path.interior, site.s);
    path.interior = site.crossing.before;

    bool isNew = !HAS(FEATURE_MANY_SHADOW_RAYS) || path.lightsDrawn == 0u;
    if (isNew) attenuate(path);
    vec3 found =
        isNew && !IS_PHOTON ? gather(path, emissionAt(site.s, path.hit, path.ray.direction, path.previous)) : vec3(0.0);
    if (HAS(FEATURE_NESTING) && site.crossing.isNullSurface) {
        passThrough(path, site.crossing);
        return;
    }
    site.s.material.ior = relativeIor(path, site.s.material, site.crossing.neighbour);
    bool isUnlit = HAS(FEATURE_PBR) && (site.s.material.flags & MATERIAL_UNLIT) != 0u;
    bool mayScatter = path.bounces < frame.maxBounces && !isUnlit;
    // The light sample and the photon lookup come before the BSDF is built, so that it does not occupy registers during
    // them.
    LightSample light = mayScatter && samplesLights(path, site.s.material) ? drawLight(path, site.s) : NO_LIGHT;
    Photons photons = !IS_PHOTON && isNew && mayScatter ? photonsAt(path, site.s) : NO_PHOTONS;
    site.bsdf = bsdfAt(site.s, view);
    site.guide = guideAt(site.s.position, site.s.shading[2]);
    if (IS_PHOTON) {
        scatterPhoton(path, site);
        return;
    }
    if (isNew && mayScatter) found += gatherPhotonsAt(path, site, photons) + expectedLight(path, site.guide, site.bsdf);
    if (isNew) noteArrival(path, found);
    if (!KEEPS_HITS) forgetRay(path);
    scatter(path, site, light, mayScatter);
    if (leavesSubsurface && path.next != STAGE_SHADE) path.flags &= ~PATH_IN_SUBSURFACE;
}
