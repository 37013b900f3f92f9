// The ways in which a path continues from a surface: by sampling the BSDF or the guide, by passing through a null
// surface, or by starting a subsurface random walk.
#include "transport/shadow.glsl"

// Everything that the shade stage has computed about a hit.
struct ShadingPoint {
    Surface s;
    Crossing crossing;
    Bsdf bsdf;
    Guide guide;
    uint unlitBy;
};

uvec4 interiorAlong(ShadingPoint site, vec3 wi) {
    return wi.z < 0.0 ? site.crossing.after : site.crossing.before;
}

// Continues the same ray beyond a null surface. path.pdf and path.previous are kept, so MIS still weights a light that
// the ray finds against next-event estimation at the last real scattering event.
void passThrough(inout Path path, Crossing crossing) {
    path.interior = crossing.after;
    path.near = path.hit.distance;
    path.reach = FAR;
    path.next = STAGE_INTERSECT;
    ++path.events;
}

void enterSubsurface(inout Path path, ShadingPoint site) {
    vec3 direction = frameAround(-site.s.normal) * sampleCosine(draw(path, FOR_BSDF));
    path.flags = path.flags & ~PATH_CAUSTIC | PATH_IN_SUBSURFACE | PATH_SCATTERED;
    path.subsurface = SubsurfaceWalk(singleAlbedoFor(site.s.material.color), site.s.materialIndex);
    path.pdf = 0.0;
    sendAlong(path, Ray(site.s.position - site.s.clearance * site.s.normal, direction));
    ++path.events;
}

// Chooses at random between passing through a clear sheet, starting a subsurface random walk, and scattering by the
// BSDF. Returns true for the first two. In every case the throughput is divided by the probability of the choice.
bool takeNullOrSubsurface(inout Path path, ShadingPoint site, bool mayScatter) {
    vec2 chances = nullAndSubsurfaceChances(site.bsdf) * vec2(1.0, mayScatter && !IS_PHOTON);
    if (chances == vec2(0.0)) return false;
    float u = draw(path, FOR_NULL_OR_SUBSURFACE).x;
    if (HAS(FEATURE_CLEAR_SHEETS) && u < chances.x) {
        path.throughput *= site.bsdf.pbr.clear / chances.x;
        path.flags |=
            (path.bounces == 0u ? PATH_EXTRA_ORDER : 0u) | (frame.seesThroughGlass == 0u ? PATH_SCATTERED : 0u);
        passThrough(path, site.crossing);
    } else if (HAS(FEATURE_SUBSURFACE) && u < chances.x + chances.y) {
        path.throughput *= site.bsdf.pbr.subsurface / chances.y;
        enterSubsurface(path, site);
    } else {
        path.throughput /= 1.0 - chances.x - chances.y;
        return false;
    }
    return true;
}

// The survival probability for Russian roulette. It uses the surface's albedo instead of the sampled direction's
// weight, because that weight is low in exactly the directions where the guide expects the most light.
float survivalChance(Path path, Bsdf bsdf) {
    vec3 reflected = path.throughput * (isPbr(bsdf) || isGlass(bsdf) ? vec3(1.0) : albedo(bsdf));
    float lenience = frame.guiding != 0u ? 4.0 : 3.0;  // Guided paths have lower throughputs to begin with.
    float most = path.bounces < 64u ? 1.0 : 0.99;
    return path.bounces < 1u ? 1.0 : IS_PHOTON ? most : min(lenience * maxOf(reflected), most);
}

// The BSDF's value for a photon that leaves along wi, given the `value` for a camera path that does. Refraction differs
// because camera paths carry radiance divided by the squared index. The reflection of `pbr` differs because its layers
// are weighted by the view direction alone, so it is built again as a camera path would see it from wi.
vec3 adjointValue(ShadingPoint site, vec3 wi, vec3 value) {
    Bsdf bsdf = site.bsdf;
    if (wi.z < 0.0) return (site.s.material.flags & MATERIAL_SOLID) != 0u ? value / square(bsdf.glass.eta) : value;
    if (!isPbr(bsdf)) return value;
    Bsdf reverse = bsdfAt(site.s, site.s.shading * wi);
    return evalPbr(reverse.pbr, reverse.glass, wi, bsdf.wo).value * wi.z / bsdf.wo.z;
}

// Shading normals make scattering asymmetric, so a photon needs this extra weight (Veach 1997).
float shadingNormalFactor(Path path, ShadingPoint site, vec3 wi, vec3 direction) {
    vec2 geometric = abs(vec2(dot(path.ray.direction, site.s.normal), dot(direction, site.s.normal)));
    return min(site.bsdf.wo.z * geometric.y / max(geometric.x * abs(wi.z), 1e-12), 4.0);
}

// Starts the next ray from a surface. When solids may overlap, a ray that heads into a solid starts just outside it,
// with a negative `near` that skips the solid's front face. The ray can then still hit the back face of another solid
// that touches this one, so the two coincident faces act as a single interface.
void sendFrom(inout Path path, Surface s, vec3 direction) {
    sendAlong(path, Ray(rayOrigin(s, direction), direction));
    vec3 outward = s.isFront ? s.normal : -s.normal;
    float descent = -dot(direction, outward);
    bool isInward = (dot(direction, s.shading[2]) < 0.0) == s.isFront && descent > 0.05;
    if (!HAS(FEATURE_NESTING) || scene.nests == 0u || (s.material.flags & MATERIAL_SOLID) == 0u || !isInward) return;
    path.ray.origin = s.position + s.clearance * outward;
    path.near = -3.0 * s.clearance / descent;
}

void sampleNextRay(inout Path path, ShadingPoint site) {
    Bsdf bsdf = site.bsdf;
    vec2 choices = draw(path, FOR_CHOICES);
    vec3 u = vec3(draw(path, FOR_BSDF), choices.y);
    float survival = survivalChance(path, bsdf);
    if (choices.x >= survival) return;

    bool samplesUniformly =
        HAS(FEATURE_UNIFORM_SAMPLING) && !IS_PHOTON && samplingOf(path) == SAMPLING_UNIFORM && !isSharp(bsdf);
    float versine = bsdf.transmits ? 2.0 : 1.0;
    vec3 guided;
    vec3 wi = drawGuided(site.guide, bsdf, u, guided) ? guided * site.s.shading
              : samplesUniformly                      ? sampleCone(u.xy, versine)
                                                      : sampleBsdf(bsdf, u);
    vec3 direction = normalize(site.s.shading * wi);
    Scatter scatter = bsdf.isDelta ? Scatter(deltaWeight(bsdf, wi), 1.0) : evalBsdf(bsdf, wi);
    float pdf = samplesUniformly ? conePdf(versine) : guidedPdf(site.guide, bsdf, scatter.pdf, direction);
    if (wi == NO_DIRECTION || pdf == 0.0 || scatter.value == vec3(0.0)) return;

    if (IS_PHOTON)
        scatter.value = adjointValue(site, wi, scatter.value) * shadingNormalFactor(path, site, wi, direction);
    path.throughput *= scatter.value / (pdf * survival);
    path.pdf = bsdf.isDelta || samplingOf(path) != SAMPLING_MIS ? 0.0 : pdf;
    bool casts = castsCaustics(path, site.s);
    if (gathersPhotons(path) && !casts)
        path.photonPart = float(wi.z > 0.0) * broadPart(bsdf, wi, scatter.value) / max(scatter.value, 1e-30);
    bool isThroughGlass =
        HAS(FEATURE_SEE_THROUGH) && frame.seesThroughGlass != 0u && wi.z < 0.0 && site.s.material.transmission > 0.0;
    path.flags = path.flags & ~PATH_CAUSTIC | (casts ? PATH_CAUSTIC : 0u) | (isThroughGlass ? 0u : PATH_SCATTERED);
    path.interior = interiorAlong(site, wi);
    sendFrom(path, site.s, direction);
    ++path.bounces;
    noteScattering(path, site.guide, bsdf, pdf);
}
