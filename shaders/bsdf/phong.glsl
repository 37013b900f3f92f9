// A Lambertian lobe plus the energy-conserving Phong lobe (Lafortune and Willems 1994). The `diffuse` material uses the
// same code with no specular part.
#include "bsdf/lobe.glsl"

struct Phong {
    vec3 diffuse;
    vec3 specular;
    float exponent;
    float specularChance;
};

Phong makePhong(Material m, vec3 wo) {
    if (!HAS(FEATURE_PHONG) || m.type != MATERIAL_PHONG) return Phong(m.color, vec3(0.0), 0.0, 0.0);
    vec3 scale = 1.0 / max(m.color + m.specularColor, 1.0);
    Phong phong = Phong(m.color * scale, m.specularColor * scale, m.exponent, 0.0);
    float glossy = sumOf(phong.specular) * mix(wo.z, 1.0, 0.25);  // The lobe's albedo falls towards grazing angles.
    phong.specularChance = glossy > 0.0 ? glossy / (glossy + sumOf(phong.diffuse)) : 0.0;
    return phong;
}

Scatter evalPhong(Phong phong, vec3 wo, vec3 wi) {
    Scatter sum = NO_SCATTER;
    addLobe(sum, phong.diffuse * cosinePdf(wi.z), cosinePdf(wi.z), 1.0 - phong.specularChance);
    if (HAS(FEATURE_PHONG) && wi.z > 0.0) {
        float pdf = cosinePowerPdf(versineBetween(mirrored(wo), wi), phong.exponent);
        addLobe(sum, phong.specular * (phong.exponent + 2.0) / (phong.exponent + 1.0) * pdf * wi.z, pdf,
                phong.specularChance);
    }
    return sum;
}

vec3 samplePhong(Phong phong, vec3 wo, vec2 u) {
    if (HAS(FEATURE_PHONG) && choose(phong.specularChance, u.x)) {
        return ifAbove(frameAround(mirrored(wo)) * sampleCosinePower(u, phong.exponent));
    }
    return sampleCosine(u);
}
