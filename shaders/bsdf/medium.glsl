// A homogeneous medium: how far light flies in it, and where it turns.
#include "bsdf/lobe.glsl"

struct Medium {
    vec3 extinction;  // per unit length
    vec3 scattering;  // the part of it that is not absorbed
    float anisotropy;
};

const Medium VACUUM = Medium(vec3(0.0), vec3(0.0), 0.0);

bool scatters(Medium m) {
    return HAS(FEATURE_SCATTERING) && m.scattering != vec3(0.0);
}

vec3 transmittanceOver(Medium m, float distance) {
    return exp(-min(m.extinction * distance, 80.0));
}

// Both in one place.
Medium mixed(Medium a, Medium b) {
    vec3 scattering = a.scattering + b.scattering;
    return Medium(a.extinction + b.extinction, scattering,
                  mix(a.anisotropy, b.anisotropy, sumOf(b.scattering) / max(sumOf(scattering), 1e-30)));
}

// The albedo of one scattering with which a half-space reflects `color` of diffuse light (van de Hulst 1980), in the
// inverted form of Kulla and Conty 2017.
vec3 singleAlbedoFor(vec3 color) {
    vec3 similarity = 4.09712 + 4.20863 * color - sqrt(9.59217 + color * (41.6808 + 17.7126 * color));
    return clamp(1.0 - similarity * similarity, 0.0, 1.0);
}

// Henyey and Greenstein 1941, by the cosine between the old direction and the new. It is its own density.
float phaseFunction(float cosine, float g) {
    float d = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * d * sqrt(d));
}

// About +Z, in a form that does not divide by g.
vec3 samplePhase(vec2 u, float g) {
    float d = 1.0 - g + 2.0 * g * u.x;
    return directionFromVersine(2.0 * square(1.0 - g) * (1.0 - u.x) * (1.0 + g * u.x) / (d * d), u.y);
}

// A flight's length is drawn for one channel, chosen by `shares`, and weighed by the mixture of all three. With shares
// that follow the throughput, no channel's weight can run away, so coloured densities make no coloured noise
// (Wilkie et al. 2014).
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

// The share that is lost within a distance, also where that is tiny.
vec3 lossOver(vec3 depth) {
    return mix(1.0 - exp(-depth), depth * (1.0 - 0.5 * depth), lessThan(depth, vec3(0.01)));
}

// The same, among the flights that end within `span`. Only channels that scatter may have a share.
float sampleBoundedFreeFlight(Medium m, vec3 shares, float span, float u) {
    float extinction = extinctionOfOne(m, shares, u);
    float lost = u * lossOver(vec3(extinction * span)).x;
    return min((lost < 0.01 ? lost * (1.0 + 0.5 * lost) : -log(1.0 - lost)) / extinction, span);
}

float boundedFreeFlightPdf(Medium m, vec3 shares, float span, float distance) {
    return freeFlightPdf(m, shares / max(lossOver(m.extinction * span), 1e-30), distance);
}

// A stretch of a ray as a light sees it. Even in the angle, samples follow the inverse square (Kulla and Fajardo 2012).
struct Equiangular {
    float nearest;  // along the stretch
    float height;   // of the light above it
    vec2 angles;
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
