// The sheen lobe for cloth: the "Charlie" distribution (Estevez and Kulla 2017) with the visibility term of Neubelt and
// Pettineo 2013.
#include "bsdf/lobe.glsl"

float sheenLobe(vec3 wo, vec3 wi, float roughness) {
    float power = 1.0 / square(max(roughness, 0.15));  // The albedo table could not resolve a smoother lobe.
    vec3 h = normalize(wo + wi);
    float distribution = (2.0 + power) / (2.0 * PI) * pow(max(dot(h.xy, h.xy), 1e-12), 0.5 * power);
    return wi.z > 0.0 ? distribution * wi.z / (4.0 * (wi.z + wo.z - wi.z * wo.z)) : 0.0;
}
