// The anisotropic GGX distribution (Walter et al. 2007) with height-correlated Smith masking (Heitz 2014).
#include "bsdf/lobe.glsl"

// The smallest GGX width. It still looks like a mirror, but its lobe is wide enough for floats to resolve.
const float MIN_ALPHA = 2e-4;

float ggxAlpha(float roughness) {
    return max(roughness * roughness, MIN_ALPHA);
}

// As in KHR_materials_anisotropy, anisotropy increases the roughness along the tangent (x).
vec2 ggxAlpha(float roughness, float anisotropy) {
    float alpha = ggxAlpha(roughness);
    return vec2(mix(alpha, 1.0, anisotropy * anisotropy), alpha);
}

// This form uses h.xy, which keeps its precision when h.z rounds to 1.
float ggxDistribution(vec3 h, vec2 alpha) {
    vec3 stretched = vec3(h.xy / alpha, h.z);
    return 1.0 / (PI * alpha.x * alpha.y * square(dot(stretched, stretched)));
}

float smithLambda(vec3 w, vec2 alpha) {
    return 0.5 * length(vec3(alpha * w.xy, w.z)) / max(abs(w.z), 1e-9) - 0.5;
}

// Samples the distribution of normals visible from wo, with the spherical-cap method of Dupuy and Benyoub 2023.
vec3 sampleVisibleNormal(vec2 u, vec3 wo, vec2 alpha) {
    vec3 view = normalize(vec3(alpha * wo.xy, wo.z));
    vec3 h = sampleCone(u, 1.0 + view.z) + view;
    return normalize(vec3(alpha * h.xy, max(h.z, ULP)));
}

// The microfacet BSDF for one pair of directions, without its Fresnel term.
struct Facet {
    float value;
    float pdf;     // The density of wi when the microfacet normal comes from sampleVisibleNormal.
    float cosine;  // The cosine between wo and the microfacet normal.
};

// `jacobian` converts a density over the half vector h into a density over wi.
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

// Evaluates reflection if wi is above the surface, and refraction if it is below.
Facet dielectricFacet(vec3 wo, vec3 wi, vec2 alpha, float eta) {
    float ratio = wi.z > 0.0 ? 1.0 : eta;
    vec3 sum = wo + ratio * wi;
    vec3 h = normalize(sum) * signOf(sum.z);
    bool possible = dot(wo, h) > 0.0 && dot(wi, h) * wi.z > 0.0;
    return possible ? facet(wo, wi, h, ratio * ratio * abs(dot(wi, h)) / dot(sum, sum), alpha) : Facet(0.0, 0.0, 1.0);
}
