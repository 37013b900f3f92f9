// Importance sampling of the sky, which is an equirectangular image. A cell is drawn from a marginal and a conditional
// CDF, which stand at the start of the light table, and the sample is then spread with a tent filter. The density is
// therefore the bilinear interpolation of the cells, and follows the filtered image even across the sun's rim.
#include "light/tables.glsl"

uniform sampler2D skyImage;
uniform sampler2D skyDensity;  // the sampling density, over the unit square of the image

vec2 skyCoordinates(vec3 direction) {
    vec2 level = mat2(scene.skyTurn, -scene.skyTurn.y, scene.skyTurn.x) * direction.xz;
    float radius = length(level);
    return vec2(0.5 + (radius > 0.0 ? atan(level.y, level.x) : 0.0) / (2.0 * PI), atan(radius, direction.y) / PI);
}

vec3 skyDirection(vec2 uv) {
    float azimuth = 2.0 * PI * (uv.x - 0.5);
    vec2 level =
        sin(PI * uv.y) * vec2(cos(azimuth), sin(azimuth)) * mat2(scene.skyTurn, -scene.skyTurn.y, scene.skyTurn.x);
    return vec3(level.x, cos(PI * uv.y), level.y);
}

vec3 skyRadiance(vec2 uv) {
    bool hasImage = HAS(FEATURE_SKY_IMAGE) && scene.skyHasImage != 0u;
    return scene.skyScale * (hasImage ? textureLod(skyImage, uv, 0.0).rgb : vec3(1.0));
}

float skyPdf(vec2 uv, vec3 direction) {
    return textureLod(skyDensity, uv, 0.0).r / (2.0 * PI * PI * max(length(direction.xz), ULP));
}

// Finds the step of a CDF that u falls into, and rescales u to [0, 1) within that step so that it can be used again.
uint invertCdf(uint first, uint count, inout float u) {
    uvec2 range = loadCdfStep(lightTable, first + min(uint(u * float(count)), count - 1u)).shortcut;
    while (true) {
        uint middle = (range.x + range.y) / 2u;
        CdfStep found = loadCdfStep(lightTable, first + middle);
        if (range.x >= range.y || (found.low <= u && u < found.high)) {
            u = clamp((u - found.low) / (found.high - found.low), 0.0, BELOW_ONE);
            return middle;
        }
        range = u < found.low ? uvec2(range.x, max(middle, 1u) - 1u) : uvec2(middle + 1u, range.y);
    }
}

LightSample sampleSky(vec2 u) {
    uint row = invertCdf(0u, scene.skyCells.y, u.y);
    uint column = invertCdf(scene.skyCells.y + row * scene.skyCells.x, scene.skyCells.x, u.x);
    vec2 uv = (vec2(column, row) + 0.5 + vec2(sampleTent(u.x), sampleTent(u.y))) / vec2(scene.skyCells);
    uv.y = 1.0 - abs(1.0 - abs(uv.y));  // mirrored at the poles, which is what clamping does to the filter
    vec3 direction = skyDirection(uv);
    return LightSample(direction, vec3(0.0), true, skyRadiance(uv), skyPdf(uv, direction), false, 0u);
}
