// The common interface to all surface materials. A Bsdf is built for one view direction, and can then be evaluated and
// sampled. See bsdf/lobe.glsl for the conventions.
#include "bsdf/pbr.glsl"
#include "bsdf/phong.glsl"

struct Bsdf {
    uint type;
    vec3 wo;
    bool isDelta;  // It scatters only into discrete directions, so next-event estimation cannot be used.
    bool transmits;
    Phong phong;  // Also holds the colour of every other material type, in its `diffuse` member.
    Dielectric glass;
    Pbr pbr;
};

bool isGlass(Bsdf b) {
    return HAS(FEATURE_GLASS) && b.type == MATERIAL_GLASS;
}
bool isPbr(Bsdf b) {
    return HAS(FEATURE_PBR) && b.type == MATERIAL_PBR;
}

bool isDelta(Material m) {
    return (HAS(FEATURE_MIRROR) && m.type == MATERIAL_MIRROR) ||
           (HAS(FEATURE_GLASS) && m.type == MATERIAL_GLASS && m.roughness == 0.0);
}
bool transmits(Material m) {
    return (HAS(FEATURE_GLASS) || HAS(FEATURE_PBR)) && (m.flags & MATERIAL_TRANSMITS) != 0u;
}

Bsdf makeBsdf(Material m, vec3 wo, bool fromFront, vec3 coatNormal) {
    Bsdf b;
    b.type = m.type;
    b.wo = wo;
    b.phong = makePhong(m, wo);
    b.glass = makeDielectric(m, wo, fromFront);
    if (isPbr(b)) b.pbr = makePbr(m, wo, coatNormal, b.glass);
    b.isDelta = isDelta(m);
    b.transmits = transmits(m);
    return b;
}

// Whether the BSDF has a lobe so narrow that uniform sampling of directions would practically never hit it.
bool isSharp(Bsdf b) {
    return b.isDelta || (isPbr(b) && min(b.pbr.alpha.y, b.pbr.chances.z > 0.0 ? b.pbr.coatAlpha : 1.0) <= MIN_ALPHA);
}

// The surface's colour, as a rough estimate of the fraction of light that it scatters.
vec3 albedo(Bsdf b) {
    return b.phong.diffuse + b.phong.specular;
}

// A rough estimate of the fraction of the scattered light that is diffuse.
float diffuseShare(Bsdf b) {
    return b.isDelta || isGlass(b) ? 0.0 : isPbr(b) ? b.pbr.chances.x : 1.0 - b.phong.specularChance;
}

// Returns the value and pdf for wi. It must not be used for a delta BSDF.
Scatter evalBsdf(Bsdf b, vec3 wi) {
    if (isPbr(b)) return evalPbr(b.pbr, b.glass, b.wo, wi);
    if (HAS(FEATURE_ROUGH_REFRACTION) && isGlass(b)) return evalRoughDielectric(b.glass, b.wo, wi);
    return evalPhong(b.phong, b.wo, wi);
}

// Returns the part of the BSDF that varies slowly enough with direction to be lit from the photon map. `whole` is the
// full value for wi. If any lobe is narrow, only the diffuse lobe counts.
vec3 broadPart(Bsdf b, vec3 wi, vec3 whole) {
    float alpha = isPbr(b) ? min(b.pbr.alpha.y, b.pbr.chances.z > 0.0 ? b.pbr.coatAlpha : 1.0) : b.glass.alpha.y;
    bool isBroad = !b.isDelta && (isPbr(b) || isGlass(b) ? alpha > 0.1 : b.phong.exponent < 100.0);
    vec3 diffuse = isPbr(b) ? b.pbr.diffuse : b.isDelta || isGlass(b) ? vec3(0.0) : b.phong.diffuse;
    return isBroad ? whole : diffuse * cosinePdf(wi.z);
}

// The probabilities that a path passes straight through a clear sheet (x: null scattering) and that it starts a
// subsurface random walk (y).
vec2 nullAndSubsurfaceChances(Bsdf b) {
    return (HAS(FEATURE_CLEAR_SHEETS) || HAS(FEATURE_SUBSURFACE)) && isPbr(b) ? b.pbr.continuationChances : vec2(0.0);
}

// Returns the sampled wi, or NO_DIRECTION. u.z is used only by a rough dielectric, to choose between reflection and
// refraction.
vec3 sampleBsdf(Bsdf b, vec3 u) {
    if (b.isDelta) return isGlass(b) ? crossDielectric(b.glass, b.wo, vec3(0.0, 0.0, 1.0), u.x) : mirrored(b.wo);
    if (isPbr(b)) return samplePbr(b.pbr, b.glass, b.wo, u);
    if (HAS(FEATURE_ROUGH_REFRACTION) && isGlass(b)) return sampleRoughDielectric(b.glass, b.wo, u);
    return samplePhong(b.phong, b.wo, u.xy);
}

// The throughput weight (value over pdf) of a direction that was sampled from a delta BSDF.
vec3 deltaWeight(Bsdf b, vec3 wi) {
    return isGlass(b) && wi.z > 0.0 ? vec3(1.0) : b.phong.diffuse;
}
