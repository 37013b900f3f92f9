// Tone mapping curves, which take linear Rec. 709 radiance to linear display values in [0, 1].
#include "math/common.glsl"

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve.
vec3 tonemapAgx(vec3 color) {
    const mat3 inset =
        mat3(0.8424791, 0.0423282, 0.0423757, 0.0784336, 0.8784686, 0.0784336, 0.0792237, 0.0791661, 0.8791430);
    const float darkest = -12.47393;
    const float brightest = 4.026069;
    vec3 x = (clamp(log2(max(inset * color, 1e-10)), darkest, brightest) - darkest) / (brightest - darkest);
    x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(inverse(inset) * x, 0.0), vec3(2.2));
}

// Stephen Hill's fit of the ACES rendering and sRGB output transforms.
vec3 tonemapAces(vec3 color) {
    const mat3 toWorking = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 toDisplay = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 v = toWorking * color;
    return toDisplay * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081));
}

// Khronos PBR Neutral.
vec3 tonemapNeutral(vec3 color) {
    const float knee = 0.76;
    float darkest = minOf(color);
    color -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
    float peak = maxOf(color);
    if (peak < knee) return color;
    float compressed = 1.0 - square(1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(compressed), color * compressed / peak, 1.0 / (0.15 * (peak - compressed) + 1.0));
}

// `curve` is a lucida::Tonemap.
vec3 tonemap(vec3 color, int curve) {
    color = clamp(color, 0.0, 1e8);
    switch (curve) {
        case 0: color = tonemapAgx(color); break;
        case 1: color = tonemapAces(color); break;
        case 2: color = tonemapNeutral(color); break;
        case 3: color /= 1.0 + color; break;
    }
    return clamp(color, 0.0, 1.0);
}
