// Reflection and refraction at the smooth or rough boundary of a dielectric solid (Walter et al. 2007). Refracted
// radiance is not scaled by eta squared, because the factors for entering and leaving a closed object cancel.
#include "bsdf/albedo.glsl"
#include "bsdf/fresnel.glsl"
#include "bsdf/microfacet.glsl"

struct Dielectric {
    float eta;
    vec2 alpha;
    bool schlick;
    vec3 tint;  // Multiplies refracted light.
    vec3 f0;    // The Fresnel curve is remapped to run from f0 at normal incidence to f90 at grazing incidence.
    vec3 f90;
    float gain;  // Compensates for the energy of multiple scattering between microfacets.
};

Dielectric makeDielectric(Material m, vec3 wo, bool fromFront) {
    float eta = fromFront ? m.ior : 1.0 / m.ior;
    float gain = 1.0;
    if (HAS(FEATURE_ROUGH_REFRACTION) && (m.roughness > 0.0 || m.type == MATERIAL_PBR)) {
        if (abs(eta - 1.0) < 1e-3) eta = fromFront ? 1.001 : 1.0 / 1.001;  // At eta = 1, refraction has no half vector.
        gain = 1.0 / lookUpAlbedo(wo.z, m.roughness, layerOfEta(eta)).a;
    }
    bool schlick = (m.flags & MATERIAL_SCHLICK) != 0u;
    return Dielectric(eta, vec2(ggxAlpha(m.roughness)), schlick, m.color, vec3(headOnReflectance(eta)), vec3(1.0),
                      gain);
}

vec3 reflectance(Dielectric d, float cosine) {
    float plain = d.schlick ? fresnelSchlick(cosine, d.eta) : fresnelExact(cosine, d.eta);
    if (!HAS(FEATURE_PBR) || plain >= 1.0) return vec3(plain);
    float f0 = headOnReflectance(d.eta);
    return max(mix(d.f0, d.f90, (plain - f0) / (1.0 - f0)), 0.0);
}

// Reflects or refracts wo at the microfacet normal h, choosing between the two by the Fresnel reflectance.
vec3 crossDielectric(Dielectric d, vec3 wo, vec3 h, float u) {
    float cosine = dot(wo, h);
    if (u < maxOf(reflectance(d, cosine))) return ifAbove(reflect(-wo, h));
    vec3 wi = (cosine / d.eta - refractedCosine(cosine, d.eta)) * h - wo / d.eta;
    return wi.z < 0.0 ? wi : NO_DIRECTION;
}

Scatter evalRoughDielectric(Dielectric d, vec3 wo, vec3 wi) {
    Facet f = dielectricFacet(wo, wi, d.alpha, d.eta);
    vec3 reflected = reflectance(d, f.cosine);
    float chance = wi.z > 0.0 ? maxOf(reflected) : 1.0 - maxOf(reflected);
    return Scatter((wi.z > 0.0 ? reflected : chance * d.tint) * f.value * d.gain, chance * f.pdf);
}

vec3 sampleRoughDielectric(Dielectric d, vec3 wo, vec3 u) {
    return crossDielectric(d, wo, sampleVisibleNormal(u.xy, wo, d.alpha), u.z);
}
