// The anisotropic GGX distribution (Walter et al. 2007) with height-correlated Smith masking (Heitz 2014).
#include "bsdf/lobe.glsl"

// Still a mirror to the eye, and wide enough for a float to resolve.
const float MIN_ALPHA = 2e-4;

float ggxAlpha(float roughness) {
    return max(roughness * roughness, MIN_ALPHA);
}

// KHR_materials_anisotropy: rougher along x.
vec2 ggxAlpha(float roughness, float anisotropy) {
    float alpha = ggxAlpha(roughness);
    return vec2(mix(alpha, 1.0, anisotropy * anisotropy), alpha);
}

// Written with h.xy, which keeps its precision where h.z rounds to 1.
float ggxDistribution(vec3 h, vec2 alpha) {
    vec3 stretched = vec3(h.xy / alpha, h.z);
    return 1.0 / (PI * alpha.x * alpha.y * square(dot(stretched, stretched)));
}

float smithLambda(vec3 w, vec2 alpha) {
    return 0.5 * length(vec3(alpha * w.xy, w.z)) / max(abs(w.z), 1e-9) - 0.5;
}

// A normal as wo sees them, by the spherical cap of Dupuy and Benyoub 2023.
vec3 sampleVisibleNormal(vec2 u, vec3 wo, vec2 alpha) {
    vec3 view = normalize(vec3(alpha * wo.xy, wo.z));
    vec3 h = sampleCone(u, 1.0 + view.z) + view;
    return normalize(vec3(alpha * h.xy, max(h.z, ULP)));
}

// Scattering by the one microfacet that takes wo to wi, without its Fresnel term.
struct Facet {
    float value;
    float pdf;     // if the normal came from sampleVisibleNormal
    float cosine;  // between wo and the normal
};

// `jacobian` is the normal's solid angle over that of wi.
Facet facet(vec3 wo, vec3 wi, vec3 h, float jacobian, vec2 alpha) {
    float cosine = dot(wo, h);
    float unmasked = ggxDistribution(h, alpha) * cosine / wo.z * jacobian;
    float lambda = 1.0 + smithLambda(wo, alpha);
    return Facet(unmasked / (lambda + smithLambda(wi, alpha)), unmasked / lambda, cosine);
}

Facet reflectingFacet(vec3 wo, vec3 wi, vec2 alpha) {
    vec3 h = normalize(wo + wi);
    return wi.z > 0.0 ? facet(wo, wi, h, 0.25 / max(dot(wo, h), 1e-9), alpha) : Facet(0.0, 0.0, 1.0);
}

// Reflection above the surface, refraction below it.
Facet dielectricFacet(vec3 wo, vec3 wi, vec2 alpha, float eta) {
    float ratio = wi.z > 0.0 ? 1.0 : eta;
    vec3 sum = wo + ratio * wi;
    vec3 h = normalize(sum) * signOf(sum.z);
    bool possible = dot(wo, h) > 0.0 && dot(wi, h) * wi.z > 0.0;
    return possible ? facet(wo, wi, h, ratio * ratio * abs(dot(wi, h)) / dot(sum, sum), alpha) : Facet(0.0, 0.0, 1.0);
}
