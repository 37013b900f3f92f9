// The glTF PBR material with its extensions. Its layers are, from the top: clearcoat; sheen; the specular reflection of
// a metal or a dielectric; and under the dielectric, diffuse reflection, diffuse transmission, specular transmission
// and subsurface scattering. Each layer receives only the light that the layers above it did not reflect, so a white
// material neither gains nor loses energy.
#include "bsdf/dielectric.glsl"
#include "bsdf/sheen.glsl"

// A GGX reflection lobe with Schlick's Fresnel term. The lobe's weight is folded into f0 and f90.
struct Gloss {
    vec3 f0;
    vec3 f90;
};

// Scales the lobe up to compensate for multiple scattering. `albedo` is the result of ggxAlbedo.
Gloss makeGloss(vec3 f0, vec3 f90, vec2 albedo) {
    vec3 gain = 1.0 + min(f0, f90) * (1.0 / albedo.x - 1.0);
    return Gloss(f0 * gain, f90 * gain);
}

vec3 albedoOf(Gloss gloss, vec2 albedo) {
    return gloss.f0 * (albedo.x - albedo.y) + gloss.f90 * albedo.y;
}
vec3 valueOf(Gloss gloss, Facet f) {
    return mix(gloss.f0, gloss.f90, schlickWeight(f.cosine)) * f.value;
}

struct Pbr {
    vec3 diffuse;
    vec3 backDiffuse;  // Diffuse transmission.
    Gloss gloss;
    vec2 alpha;
    vec3 thin;    // Rough specular transmission through a thin-walled sheet.
    float solid;  // The weight of the Dielectric lobe, which refracts into a solid.
    Gloss coat;
    float coatAlpha;
    vec3 coatNormal;
    vec3 sheen;
    float sheenRoughness;
    vec4 chances;      // The probabilities of sampling diffuse, gloss, coat, and any of the rare lobes.
    vec4 rareChances;  // The probabilities among the rare lobes: backDiffuse, thin, solid and sheen.
    // The next two weights are not lobes of the BSDF: evalPbr and samplePbr ignore them, and takeNullOrSubsurface in
    // transport/scatter.glsl handles them.
    vec3 clear;                // Null scattering, straight through a smooth sheet.
    float subsurface;          // Entering a subsurface random walk; the walk supplies the colour.
    vec2 continuationChances;  // The probabilities of taking `clear` and `subsurface`.
};

const bool HAS_RARE_LOBES = HAS(FEATURE_TRANSMISSION) || HAS(FEATURE_ROUGH_REFRACTION) || HAS(FEATURE_SHEEN);

// addCoat and addSheen return the fraction of the light that reaches the next layer down.
float addCoat(inout Pbr p, Material m, vec3 wo, vec3 normal) {
    vec2 albedo = lookUpAlbedo(saturate(dot(wo, normal)), m.clearcoatRoughness, 0.0).rg;
    Gloss coat = makeGloss(vec3(0.04), vec3(1.0), albedo);
    p.coat = Gloss(m.clearcoat * coat.f0, m.clearcoat * coat.f90);
    p.coatAlpha = ggxAlpha(m.clearcoatRoughness);
    p.coatNormal = normal;
    p.chances.z = albedoOf(p.coat, albedo).x;
    return 1.0 - p.chances.z;
}

float addSheen(inout Pbr p, Material m, vec3 wo, float light) {
    float albedo = lookUpAlbedo(wo.z, m.sheenRoughness, 0.0).b;
    p.sheen = light * m.sheenColor / max(albedo, 1.0);  // The lobe's own albedo exceeds 1 at grazing angles.
    p.sheenRoughness = m.sheenRoughness;
    p.rareChances.w = meanOf(p.sheen) * albedo;
    return light - maxOf(p.sheen) * albedo;
}

void addBase(inout Pbr p, inout Dielectric inside, Material m, vec3 wo, float light) {
    bool givenF0 = (m.flags & MATERIAL_SPECULAR_GLOSSINESS) != 0u;
    vec3 f0 = min(m.specularColor * (givenF0 ? 1.0 : headOnReflectance(m.ior)), 1.0) * m.specular;
    Gloss plastic = Gloss(f0, vec3(m.specular));
    Gloss metal = Gloss(m.color, vec3(1.0));
    if (HAS(FEATURE_IRIDESCENCE) && m.iridescence > 0.0 && m.iridescenceThickness > 0.0) {
        // The thin film is evaluated at the shading normal instead of at each microfacet's normal, so that the
        // tabulated albedo still applies.
        vec3 thinFilm = fresnelThinFilm(wo.z, m.iridescenceIor, m.iridescenceThickness, mix(f0, m.color, m.metallic));
        plastic = Gloss(mix(plastic.f0, thinFilm, m.iridescence), mix(plastic.f90, thinFilm, m.iridescence));
        metal = Gloss(mix(metal.f0, thinFilm, m.iridescence), mix(metal.f90, thinFilm, m.iridescence));
    }
    inside.f0 = plastic.f0;
    inside.f90 = plastic.f90;

    vec2 albedo = ggxAlbedo(wo, m.roughness, m.anisotropy);
    plastic = makeGloss(plastic.f0, plastic.f90, albedo);
    metal = makeGloss(metal.f0, metal.f90, albedo);

    bool isSolid = (m.flags & MATERIAL_SOLID) != 0u;
    float metallic = light * m.metallic;
    p.solid = HAS(FEATURE_ROUGH_REFRACTION) && isSolid ? (light - metallic) * m.transmission : 0.0;
    float coated = light - metallic - p.solid;
    p.gloss = Gloss(metallic * metal.f0 + coated * plastic.f0, metallic * metal.f90 + coated * plastic.f90);
    p.alpha = ggxAlpha(m.roughness, HAS(FEATURE_ANISOTROPY) ? m.anisotropy : 0.0);

    float body = coated * saturate(1.0 - maxOf(albedoOf(plastic, albedo)));
    float thin = HAS(FEATURE_TRANSMISSION) && !isSolid ? body * m.transmission : 0.0;
    float back = HAS(FEATURE_TRANSMISSION) ? (body - thin) * m.diffuseTransmission : 0.0;
    p.thin = thin * m.color / albedo.x;
    p.backDiffuse = back * m.diffuseTransmissionColor;
    p.subsurface = HAS(FEATURE_SUBSURFACE) ? (body - thin - back) * m.subsurface : 0.0;
    p.diffuse = max(body - thin - back - p.subsurface, 0.0) * m.color;
    bool isStraight = (m.flags & MATERIAL_STRAIGHT) != 0u;
    if (HAS(FEATURE_CLEAR_SHEETS) && (isStraight || m.roughness < CLEAR_ROUGHNESS)) {
        p.clear = thin * (isStraight ? vec3(1.0) : m.color);
        p.thin = vec3(thin = 0.0);
    }

    p.chances.xy = vec2(meanOf(p.diffuse), meanOf(albedoOf(p.gloss, albedo)));
    p.rareChances.xyz = vec3(meanOf(p.backDiffuse), thin * meanOf(m.color), p.solid);
}

// Also sets the f0 and f90 of `inside`, so that refraction uses this material's Fresnel curve.
Pbr makePbr(Material m, vec3 wo, vec3 coatNormal, inout Dielectric inside) {
    const vec3 black = vec3(0.0);
    const Gloss matte = Gloss(black, black);
    Pbr p = Pbr(black, black, matte, vec2(1.0), black, 0.0, matte, 1.0, vec3(0.0, 0.0, 1.0), black, 1.0, vec4(0.0),
                vec4(0.0), black, 0.0, vec2(0.0));
    float light = HAS(FEATURE_CLEARCOAT) ? addCoat(p, m, wo, coatNormal) : 1.0;
    if (HAS(FEATURE_SHEEN)) light = addSheen(p, m, wo, light);
    addBase(p, inside, m, wo, light);

    p.chances.w = sumOf(p.rareChances);
    p.rareChances /= max(p.chances.w, 1e-20);
    p.chances.x += 1e-20;  // Even a black material needs a lobe to sample.
    p.continuationChances = vec2(meanOf(p.clear), p.subsurface * maxOf(m.color));
    p.continuationChances /= sumOf(p.chances) + p.continuationChances.x + p.continuationChances.y;
    p.chances /= sumOf(p.chances);
    return p;
}

Scatter evalPbr(Pbr p, Dielectric inside, vec3 wo, vec3 wi) {
    Scatter sum = NO_SCATTER;
    vec4 rare = p.chances.w * p.rareChances;
    bool below = HAS(FEATURE_TRANSMISSION) && wi.z < 0.0;
    // Transmission through a sheet is modelled as a reflection lobe mirrored to the other side of the surface.
    vec3 above = below ? flipped(wi) : wi;
    float cosine = cosinePdf(above.z);
    Facet f = reflectingFacet(wo, above, p.alpha);
    addLobe(sum, (below ? p.backDiffuse : p.diffuse) * cosine, cosine, below ? rare.x : p.chances.x);
    addLobe(sum, below ? p.thin * f.value : valueOf(p.gloss, f), f.pdf, below ? rare.y : p.chances.y);
    if (HAS(FEATURE_CLEARCOAT)) {
        mat3 axes = frameAround(p.coatNormal);
        Facet coat = reflectingFacet(wo * axes, wi * axes, vec2(p.coatAlpha));
        addLobe(sum, valueOf(p.coat, coat), coat.pdf, p.chances.z);
    }
    if (HAS(FEATURE_SHEEN) && wi.z > 0.0)
        addLobe(sum, p.sheen * sheenLobe(wo, wi, p.sheenRoughness), conePdf(1.0), rare.w);
    if (HAS(FEATURE_ROUGH_REFRACTION) && p.solid > 0.0) {
        Scatter solid = evalRoughDielectric(inside, wo, wi);
        addLobe(sum, p.solid * solid.value, solid.pdf, rare.z);
    }
    return sum;
}

vec3 samplePbr(Pbr p, Dielectric inside, vec3 wo, vec3 u) {
    vec4 lobe = choose(p.chances, u.x);
    vec4 rare = HAS_RARE_LOBES && lobe.w > 0.0 ? choose(p.rareChances, u.x) : vec4(0.0);
    if (HAS(FEATURE_ROUGH_REFRACTION) && rare.z > 0.0) return sampleRoughDielectric(inside, wo, u);
    if (HAS(FEATURE_SHEEN) && rare.w > 0.0) return sampleCone(u.xy, 1.0);

    bool isCoat = HAS(FEATURE_CLEARCOAT) && lobe.z > 0.0;
    mat3 axes = isCoat ? frameAround(p.coatNormal) : mat3(1.0);
    vec3 view = wo * axes;
    vec3 glossy = ifAbove(reflect(-view, sampleVisibleNormal(u.xy, view, isCoat ? vec2(p.coatAlpha) : p.alpha)));
    vec3 wi = lobe.x + rare.x > 0.0 ? sampleCosine(u.xy) : axes * glossy;
    return rare.x + rare.y > 0.0 ? flipped(wi) : wi;
}
