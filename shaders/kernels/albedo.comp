// Precomputes the table of directional albedos by integrating each BSDF lobe numerically, one texel in each invocation.
// bsdf/albedo.glsl reads the table, and describes its axes and channels.
#include "bsdf/dielectric.glsl"
#include "bsdf/sheen.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f) uniform writeonly image3D table;

// Point i of a golden-ratio lattice, which covers the unit square evenly with `count` points.
vec2 latticePoint(int i, int count) {
    return vec2((float(i) + 0.5) / float(count), fract(0.5 + float(i) * 0.61803399));
}

// Returns the albedo of GGX reflection with a Fresnel term of 1 in x, and with Schlick's weight (1 - cos)^5 in y.
vec2 integrateGgx(vec3 wo, vec2 alpha, int count) {
    vec2 sum = vec2(0.0);
    for (int i = 0; i < count; ++i) {
        Facet f = reflectingFacet(wo, reflect(-wo, sampleVisibleNormal(latticePoint(i, count), wo, alpha)), alpha);
        if (f.pdf > 0.0) sum += f.value / f.pdf * vec2(1.0, schlickWeight(f.cosine));
    }
    return sum / float(count);
}

float integrateSheen(vec3 wo, float roughness, int count) {
    float sum = 0.0;
    for (int i = 0; i < count; ++i) sum += sheenLobe(wo, sampleCone(latticePoint(i, count), 1.0), roughness);
    return sum / conePdf(1.0) / float(count);
}

// Returns the fraction of light that a rough dielectric reflects or refracts in a single scattering event.
float integrateDielectric(vec3 wo, vec2 alpha, float eta, int count) {
    float lambda = 1.0 + smithLambda(wo, alpha);
    float sum = 0.0;
    for (int i = 0; i < count; ++i) {
        vec3 h = sampleVisibleNormal(latticePoint(i, count), wo, alpha);
        float fresnel = fresnelExact(dot(wo, h), eta);
        vec3 reflected = reflect(-wo, h);
        vec3 refracted = refract(-wo, h, 1.0 / eta);
        if (reflected.z > 0.0) sum += fresnel * lambda / (lambda + smithLambda(reflected, alpha));
        if (refracted.z < 0.0) sum += (1.0 - fresnel) * lambda / (lambda + smithLambda(refracted, alpha));
    }
    return sum / float(count);
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    int count = texel.z == 0 ? 1024 : 128;  // nearly all materials use only the first layer
    float cosine = max(square(float(texel.x) / float(ALBEDO_SIDE - 1)), 1e-4);
    float roughness = float(texel.y) / float(ALBEDO_SIDE - 1);
    float anisotropy = float(texel.z % ALBEDO_STEPS) / float(ALBEDO_STEPS - 1);
    float azimuth = 0.5 * PI * float(texel.z / ALBEDO_STEPS) / float(ALBEDO_STEPS - 1);
    vec3 wo = vec3(safeSqrt(1.0 - cosine * cosine) * vec2(cos(azimuth), sin(azimuth)), cosine);
    imageStore(table, texel,
               vec4(integrateGgx(wo, ggxAlpha(roughness, anisotropy), count),
                    texel.z == 0 ? integrateSheen(wo, roughness, count) : 0.0,
                    integrateDielectric(wo, vec2(ggxAlpha(roughness)), etaOfLayer(float(texel.z)), count)));
}
