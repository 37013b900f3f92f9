// Homogeneous participating media: transmittance, the phase function, and free-flight and equiangular sampling of
// distances. The pdfs of distances are per unit length.
#include "bsdf/lobe.glsl"

struct Medium {
    vec3 extinction;   // The extinction coefficient, per unit length.
    vec3 scattering;   // The scattering coefficient: extinction minus absorption.
    float anisotropy;  // The g of the Henyey-Greenstein phase function.
};

const Medium VACUUM = Medium(vec3(0.0), vec3(0.0), 0.0);

bool scatters(Medium m) {
    return HAS(FEATURE_SCATTERING) && m.scattering != vec3(0.0);
}

vec3 transmittanceOver(Medium m, float distance) {
    return exp(-min(m.extinction * distance, 80.0));
}

// Combines two media that overlap. Their anisotropies are averaged, weighted by how much each scatters.
Medium mixed(Medium a, Medium b) {
    vec3 scattering = a.scattering + b.scattering;
    return Medium(a.extinction + b.extinction, scattering,
                  mix(a.anisotropy, b.anisotropy, sumOf(b.scattering) / max(sumOf(scattering), 1e-30)));
}

// Returns the single-scattering albedo with which a half-space of the medium has the diffuse reflectance `color` (van
// de Hulst 1980, in the inverted form of Kulla and Conty 2017).
vec3 singleAlbedoFor(vec3 color) {
    vec3 similarity = 4.09712 + 4.20863 * color - sqrt(9.59217 + color * (41.6808 + 17.7126 * color));
    return clamp(1.0 - similarity * similarity, 0.0, 1.0);
}

// The phase function of Henyey and Greenstein 1941. `cosine` is between the directions of travel before and after
// scattering. It is sampled exactly, so its value is also its pdf.
float phaseFunction(float cosine, float g) {
    float d = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * d * sqrt(d));
}

// Samples the phase function for a ray that travels along +Z. This form does not divide by g, so it holds at g = 0.
vec3 samplePhase(vec2 u, float g) {
    float d = 1.0 - g + 2.0 * g * u.x;
    return directionFromVersine(2.0 * square(1.0 - g) * (1.0 - u.x) * (1.0 + g * u.x) / (d * d), u.y);
}

// Picks one colour channel with the probabilities `shares`, and returns its extinction. A free-flight distance is
// sampled for that channel, and weighted by the mixture pdf of all three (Wilkie et al. 2014). When the shares are
// proportional to the throughput, no channel's weight can grow without bound, so chromatic extinction causes little
// colour noise.
float extinctionOfOne(Medium m, vec3 shares, inout float u) {
    return dot(choose(vec4(shares, 0.0), u).xyz, m.extinction);
}

float sampleFreeFlight(Medium m, vec3 shares, float u) {
    float extinction = extinctionOfOne(m, shares, u);
    return extinction > 0.0 ? min(-log(1.0 - u) / extinction, FAR) : FAR;
}

float freeFlightPdf(Medium m, vec3 shares, float distance) {
    return dot(shares, m.extinction * transmittanceOver(m, distance));
}

// Computes 1 - exp(-depth) for an optical depth, without losing precision when the depth is tiny.
vec3 lossOver(vec3 depth) {
    return mix(1.0 - exp(-depth), depth * (1.0 - 0.5 * depth), lessThan(depth, vec3(0.01)));
}

// Free-flight sampling restricted to distances within `span`. Only channels that scatter may have a nonzero share.
float sampleBoundedFreeFlight(Medium m, vec3 shares, float span, float u) {
    float extinction = extinctionOfOne(m, shares, u);
    float lost = u * lossOver(vec3(extinction * span)).x;
    return min((lost < 0.01 ? lost * (1.0 + 0.5 * lost) : -log(1.0 - lost)) / extinction, span);
}

float boundedFreeFlightPdf(Medium m, vec3 shares, float span, float distance) {
    return freeFlightPdf(m, shares / max(lossOver(m.extinction * span), 1e-30), distance);
}

// A ray segment as seen from a light. Equiangular sampling is uniform in the angle at the light, which makes its pdf
// proportional to the light's inverse-square falloff (Kulla and Fajardo 2012).
struct Equiangular {
    float nearest;  // The distance along the ray to the point nearest to the light.
    float height;   // The distance from that point to the light.
    vec2 angles;    // The angles at the light from that point to the segment's two ends.
};

Equiangular equiangularAbout(vec3 start, vec3 direction, float span, vec3 light) {
    float nearest = dot(light - start, direction);
    float height = max(length(light - start - nearest * direction), 1e-4 * abs(nearest) + 1e-20);
    return Equiangular(nearest, height, atan(vec2(0.0, span) - nearest, vec2(height)));
}

float sampleEquiangular(Equiangular equiangular, float u) {
    return equiangular.nearest + equiangular.height * tan(mix(equiangular.angles.x, equiangular.angles.y, u));
}

float equiangularPdf(Equiangular equiangular, float distance) {
    return equiangular.height / ((equiangular.angles.y - equiangular.angles.x) *
                                 (square(equiangular.height) + square(distance - equiangular.nearest)));
}
