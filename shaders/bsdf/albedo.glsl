// Directional albedos, which kernels/albedo.comp integrates from these same lobes. With them a lobe gets back what
// multiple scattering would add (Turquin 2019), and a layer passes on just what it does not reflect.
//
// The table's x is sqrt(cos), its y roughness. Its channels:
//   r  GGX reflection with a Fresnel term of 1        the layer is azimuth * ALBEDO_STEPS + anisotropy
//   g  the same with Schlick's weight (1 - cos)^5     likewise
//   b  sheen                                          layer 0
//   a  a rough dielectric, reflected plus refracted   the layer is layerOfEta
#include "bsdf/lobe.glsl"

layout(binding = UNIT_ALBEDO) uniform sampler3D albedoTable;

const float MIDDLE_LAYER = float(ALBEDO_LAYERS / 2);
const float LARGEST_CONTRAST = 0.6;  // an eta of 4

float layerOfEta(float eta) {
    float contrast = (eta - 1.0) / (eta + 1.0) / LARGEST_CONTRAST;
    return MIDDLE_LAYER * (1.0 + sign(contrast) * sqrt(min(abs(contrast), 1.0)));
}

float etaOfLayer(float layer) {
    float root = layer / MIDDLE_LAYER - 1.0;
    float contrast = LARGEST_CONTRAST * root * abs(root);
    return (1.0 + contrast) / (1.0 - contrast);
}

vec4 lookUpAlbedo(float cosine, float roughness, float layer) {
    vec3 texel = vec3(vec2(sqrt(cosine), roughness) * float(ALBEDO_SIDE - 1), layer) + 0.5;
    return textureLod(albedoTable, texel / vec3(ALBEDO_SIDE, ALBEDO_SIDE, ALBEDO_LAYERS), 0.0);
}

vec2 ggxAlbedo(vec3 wo, float roughness, float anisotropy) {
    if (!HAS(FEATURE_ANISOTROPY) || anisotropy == 0.0) return lookUpAlbedo(wo.z, roughness, 0.0).rg;
    const float last = float(ALBEDO_STEPS - 1);
    float azimuth = atan(abs(wo.y), abs(wo.x) + 1e-9) / (0.5 * PI) * last;
    float below = min(floor(azimuth), last - 1.0);
    float layer = below * float(ALBEDO_STEPS) + anisotropy * last;
    return mix(lookUpAlbedo(wo.z, roughness, layer).rg, lookUpAlbedo(wo.z, roughness, layer + float(ALBEDO_STEPS)).rg,
               azimuth - below);
}
