// Looks up directional albedos in a table that kernels/albedo.comp integrates from the lobes in this folder. They serve
// to restore the energy that a single-scattering microfacet lobe loses (Turquin 2019), and to give each layer of a
// material exactly the light that the layers above it do not reflect.
//
// The table is a 3D texture with sqrt(cos) along x and roughness along y. Each channel uses the z layers differently:
//   r  GGX reflection with a Fresnel term of 1        the layer is azimuth * ALBEDO_STEPS + anisotropy
//   g  the same with Schlick's weight (1 - cos)^5     the layer is as for r
//   b  sheen                                          only layer 0 is filled
//   a  a rough dielectric, reflected plus refracted   the layer is layerOfEta(eta)
#include "bsdf/lobe.glsl"

uniform sampler3D albedoTable;

const float MIDDLE_LAYER = float(ALBEDO_LAYERS / 2);
const float LARGEST_CONTRAST = 0.6;  // The value of (eta - 1) / (eta + 1) at eta = 4.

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

// Returns the table's r and g channels, interpolated over anisotropy and the azimuth of wo.
vec2 ggxAlbedo(vec3 wo, float roughness, float anisotropy) {
    if (!HAS(FEATURE_ANISOTROPY) || anisotropy == 0.0) return lookUpAlbedo(wo.z, roughness, 0.0).rg;
    const float last = float(ALBEDO_STEPS - 1);
    float azimuth = atan(abs(wo.y), abs(wo.x) + 1e-9) / (0.5 * PI) * last;
    float below = min(floor(azimuth), last - 1.0);
    float layer = below * float(ALBEDO_STEPS) + anisotropy * last;
    return mix(lookUpAlbedo(wo.z, roughness, layer).rg, lookUpAlbedo(wo.z, roughness, layer + float(ALBEDO_STEPS)).rg,
               azimuth - below);
}
