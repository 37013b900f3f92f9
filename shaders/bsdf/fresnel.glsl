// Fresnel reflectance of dielectrics and of thin films. `eta` is the relative index of refraction: the index on the far
// side of the surface divided by the index on the viewer's side.
#include "math/common.glsl"

float schlickWeight(float cosine) {
    float m = saturate(1.0 - cosine);
    return square(m * m) * m;
}

float headOnReflectance(float eta) {
    return square((eta - 1.0) / (eta + 1.0));
}

// The cosine of the refracted direction; 0 under total internal reflection.
float refractedCosine(float cosine, float eta) {
    return safeSqrt(1.0 - (1.0 - cosine * cosine) / (eta * eta));
}

float fresnelExact(float cosine, float eta) {
    float refracted = refractedCosine(cosine, eta);
    float s = (cosine - eta * refracted) / (cosine + eta * refracted);
    float p = (eta * cosine - refracted) / (eta * cosine + refracted);
    return refracted > 0.0 ? 0.5 * (s * s + p * p) : 1.0;
}

// The approximation of Schlick 1994. It is valid for the angle on the side with the lower index, so the refracted angle
// is used when eta < 1. That also reproduces total internal reflection.
float fresnelSchlick(float cosine, float eta) {
    return mix(headOnReflectance(eta), 1.0, schlickWeight(eta < 1.0 ? refractedCosine(cosine, eta) : cosine));
}

// The RGB response to interference with an optical path difference of `delay` nanometres. It uses the Fourier
// transforms of Gaussians fitted to the CIE colour matching functions (Belcour and Barla 2017).
vec3 interferenceColor(float delay, vec3 phase) {
    const vec4 wavenumber = vec4(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);
    const vec4 variance = vec4(4.3278e-9, 9.3046e-9, 6.6121e-9, 4.5282e-9);
    float angle = 2.0 * PI * delay;
    vec4 waves = cos(wavenumber * angle + phase.xyzx) * exp(-variance * angle * angle);
    return REC709_FROM_XYZ * vec3(0.846 * waves.x + 0.154 * waves.w, waves.yz) / (REC709_FROM_XYZ * vec3(1.0));
}

// The reflectance of a thin film over a base whose own reflectance at normal incidence is `baseF0`. This is the Airy
// summation up to the second order, as in KHR_materials_iridescence.
vec3 fresnelThinFilm(float cosine, float thinFilmIor, float nanometres, vec3 baseF0) {
    thinFilmIor = mix(1.0, thinFilmIor, smoothstep(0.0, 0.03, nanometres));
    float inThinFilm = refractedCosine(cosine, thinFilmIor);
    vec3 root = sqrt(min(baseF0, 0.9999));
    vec3 baseIor = (1.0 + root) / (1.0 - root);
    vec3 contrast = (baseIor - thinFilmIor) / (baseIor + thinFilmIor);

    float top = mix(headOnReflectance(thinFilmIor), 1.0, schlickWeight(cosine));
    vec3 bottom = mix(contrast * contrast, vec3(1.0), schlickWeight(inThinFilm));
    vec3 roundTrip = min(top * bottom, 0.9999);
    vec3 through = square(1.0 - top) * bottom / (1.0 - roundTrip);

    float delay = 2.0 * thinFilmIor * nanometres * inThinFilm;
    vec3 phase = PI * step(0.0, -contrast) + PI;
    vec3 first = (through - (1.0 - top)) * sqrt(roundTrip);
    vec3 fringes =
        first * (interferenceColor(delay, phase) + sqrt(roundTrip) * interferenceColor(2.0 * delay, 2.0 * phase));
    return clamp(top + through + 2.0 * fringes, 0.0, 1.0);
}
