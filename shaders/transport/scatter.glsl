// The ways in which a path goes on from a surface.
#include "transport/shadow.glsl"

// What shading has worked out about a hit.
struct ShadingPoint {
    Surface s;
    Crossing crossing;
    Bsdf bsdf;
    Guide guide;
};

uvec4 interiorAlong(ShadingPoint site, vec3 wi) {
    return wi.z < 0.0 ? site.crossing.after : site.crossing.before;
}

// The same ray goes on, and with it its density and its competition with a shadow ray.
void passThrough(inout Path path, Crossing crossing) {
    path.interior = crossing.after;
    path.near = path.hit.distance;
    path.reach = FAR;
    path.next = STAGE_INTERSECT;
    ++path.events;
}

void enterSubsurface(inout Path path, ShadingPoint site) {
    vec3 direction = frameAround(-site.s.normal) * sampleCosine(draw(path, FOR_BSDF));
    path.flags = path.flags & ~PATH_CAUSTIC | PATH_IN_SUBSURFACE | PATH_TURNED;
    path.subsurface = SubsurfaceWalk(singleAlbedoFor(site.s.material.color), site.s.materialIndex);
    path.pdf = 0.0;
    sendAlong(path, Ray(site.s.position - site.s.clearance * site.s.normal, direction));
    ++path.events;
}

// Returns whether the path has gone through a clear sheet or under the surface. If not, it is weighted for that.
bool takeNullOrSubsurface(inout Path path, ShadingPoint site, bool mayScatter) {
    vec2 chances = nullAndSubsurfaceChances(site.bsdf) * vec2(1.0, mayScatter && !IS_PHOTON);
    if (chances == vec2(0.0)) return false;
    float u = draw(path, FOR_NULL_OR_SUBSURFACE).x;
    if (HAS(FEATURE_CLEAR_SHEETS) && u < chances.x) {
        path.throughput *= site.bsdf.pbr.clear / chances.x;
        path.flags |= (path.bounces == 0u ? PATH_DIFFUSED : 0u) | (frame.seesThroughGlass == 0u ? PATH_TURNED : 0u);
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

// Russian roulette. It goes by what the surface reflects, not by the sampled direction's weight: that is low just
// where the guide expects much light.
float survivalChance(Path path, Bsdf bsdf) {
    float reflected = isPbr(bsdf) || isGlass(bsdf) ? 1.0 : maxOf(albedo(bsdf));
    float lenience = frame.guiding != 0u ? 4.0 : 2.0;  // guided paths thin themselves out
    float most = path.bounces < 64u ? 1.0 : 0.99;
    return path.bounces < 1u ? 1.0 : IS_PHOTON ? most : min(lenience * reflected * maxOf(path.throughput), most);
}

// What a photon's weight has beyond a camera path's (Veach 1997): shading normals are not reciprocal, and camera paths
// carry radiance over the index squared.
float adjointFactor(Path path, ShadingPoint site, vec3 wi, vec3 direction) {
    vec2 geometric = abs(vec2(dot(path.ray.direction, site.s.normal), dot(direction, site.s.normal)));
    float tilt = min(site.bsdf.wo.z * geometric.y / max(geometric.x * abs(wi.z), 1e-12), 4.0);
    bool refracts = wi.z < 0.0 && (site.s.material.flags & MATERIAL_SOLID) != 0u;
    return refracts ? tilt / square(site.bsdf.glass.eta) : tilt;
}

// A ray that heads into a solid starts just outside it, and overlooks its front. So it still meets the back of
// another solid that touches this one, and the face that they share is one interface.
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

    bool isBlind =
        HAS(FEATURE_UNIFORM_SAMPLING) && !IS_PHOTON && samplingOf(path) == SAMPLING_UNIFORM && !isSharp(bsdf);
    float versine = bsdf.transmits ? 2.0 : 1.0;
    vec3 guided;
    vec3 wi = drawGuided(site.guide, bsdf, u, guided) ? guided * site.s.shading
              : isBlind                               ? sampleCone(u.xy, versine)
                                                      : sampleBsdf(bsdf, u);
    vec3 direction = normalize(site.s.shading * wi);
    Scatter scatter = bsdf.isDelta ? Scatter(deltaWeight(bsdf, wi), 1.0) : evalBsdf(bsdf, wi);
    float pdf = isBlind ? conePdf(versine) : guidedPdf(site.guide, bsdf, scatter.pdf, direction);
    if (wi == NO_DIRECTION || pdf == 0.0 || scatter.value == vec3(0.0)) return;

    path.throughput *= scatter.value / (pdf * survival) * (IS_PHOTON ? adjointFactor(path, site, wi, direction) : 1.0);
    path.pdf = bsdf.isDelta || samplingOf(path) != SAMPLING_MIS ? 0.0 : pdf;
    bool casts = castsCaustics(path, site.s);
    if (gathersPhotons(path) && !casts)
        path.photonPart = float(wi.z > 0.0) * broadPart(bsdf, wi, scatter.value) / max(scatter.value, 1e-30);
    bool isThroughGlass =
        HAS(FEATURE_SEE_THROUGH) && frame.seesThroughGlass != 0u && wi.z < 0.0 && site.s.material.transmission > 0.0;
    path.flags = path.flags & ~PATH_CAUSTIC | (casts ? PATH_CAUSTIC : 0u) | (isThroughGlass ? 0u : PATH_TURNED);
    path.interior = interiorAlong(site, wi);
    sendFrom(path, site.s, direction);
    ++path.bounces;
    noteScattering(path, site.guide, bsdf, pdf);
}
