// Finds the lobes of a BSDF that are narrow enough to show a recognisable image, and samples one of them on purpose.
#include "bsdf/bsdf.glsl"

// sampleBsdf picks a lobe when its random numbers x and z lie in these ranges.
struct SharpLobe {
    vec2 xRange;
    vec2 zRange;
    float sharpness;  // Falls from 1 to 0 as the image blurs.
};

const vec2 ALL_NUMBERS = vec2(0.0, 1.0);
const SharpLobe NO_LOBE = SharpLobe(vec2(0.0), ALL_NUMBERS, 0.0);

float sharpnessOf(float alpha) {
    return 1.0 - smoothstep(0.03, 0.1, alpha);
}

float chanceOf(SharpLobe lobe) {
    return (lobe.xRange.y - lobe.xRange.x) * (lobe.zRange.y - lobe.zRange.x);
}

// The share of the BSDF's samples that show a sharp image through this lobe.
float shareOf(SharpLobe lobe) {
    return chanceOf(lobe) * lobe.sharpness;
}

SharpLobe stronger(SharpLobe a, SharpLobe b) {
    return shareOf(a) > shareOf(b) ? a : b;
}

SharpLobe dielectricLobe(Bsdf b, bool isReflection) {
    float reflected = min(maxOf(reflectance(b.glass, b.wo.z)), 1.0);
    vec2 side = isReflection ? vec2(0.0, reflected) : vec2(reflected, 1.0);
    if (isGlass(b) && b.isDelta) return SharpLobe(side, ALL_NUMBERS, 1.0);
    if (!HAS(FEATURE_ROUGH_REFRACTION) || !(isGlass(b) || isPbr(b))) return NO_LOBE;
    vec4 rare = b.pbr.rareChances;
    vec2 solid = isGlass(b) ? ALL_NUMBERS : 1.0 - b.pbr.chances.w * vec2(rare.z + rare.w, rare.w);
    return SharpLobe(solid, side, sharpnessOf(b.glass.alpha.x));
}

SharpLobe sharpRefraction(Bsdf b) {
    return dielectricLobe(b, false);
}

// The strongest one, if there are several.
SharpLobe sharpReflection(Bsdf b) {
    if (isGlass(b)) return dielectricLobe(b, true);
    if (b.isDelta) return SharpLobe(ALL_NUMBERS, ALL_NUMBERS, 1.0);
    if (!isPbr(b))
        return SharpLobe(vec2(0.0, b.phong.specularChance), ALL_NUMBERS,
                         sharpnessOf(sqrt(2.0 / (b.phong.exponent + 2.0))));
    vec4 chances = b.pbr.chances;
    SharpLobe gloss = SharpLobe(chances.x + vec2(0.0, chances.y), ALL_NUMBERS, sharpnessOf(b.pbr.alpha.x));
    SharpLobe coat = SharpLobe(gloss.xRange.y + vec2(0.0, chances.z), ALL_NUMBERS, sharpnessOf(b.pbr.coatAlpha));
    return stronger(stronger(gloss, coat), dielectricLobe(b, true));
}

// Leaves a number in the range as it is, and maps all the others evenly into the range.
float movedInto(vec2 range, float u) {
    if (u >= range.x && u < range.y) return u;
    float width = range.y - range.x;
    return range.x + width * clamp((u < range.x ? u : u - width) / (1.0 - width), 0.001, 0.999);
}

// Returns random numbers with which sampleBsdf picks the lobe. They are `u` itself if that already does.
vec3 numbersFor(SharpLobe lobe, vec3 u) {
    return vec3(movedInto(lobe.xRange, u.x), u.y, movedInto(lobe.zRange, u.z));
}
