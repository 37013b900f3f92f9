// Constants and small numerical helpers that all shaders share.

const float PI = 3.14159265358979;
const float FAR = 1e30;  // Stands for an infinite distance.
const float BELOW_ONE = 0.99999994;
const float ULP = 1.1920929e-7;  // The largest relative spacing between neighbouring floats.
// The coefficients of the four-term Blackman-Harris window (Harris 1978).
const vec4 BLACKMAN_HARRIS = vec4(0.35875, 0.48829, 0.14128, 0.01168);

float square(float x) {
    return x * x;
}
float saturate(float x) {
    return clamp(x, 0.0, 1.0);
}
float safeSqrt(float x) {
    return sqrt(max(x, 0.0));
}
float maxOf(vec3 v) {
    return max(v.x, max(v.y, v.z));
}
float minOf(vec3 v) {
    return min(v.x, min(v.y, v.z));
}
float sumOf(vec3 v) {
    return v.x + v.y + v.z;
}
float sumOf(vec4 v) {
    return v.x + v.y + v.z + v.w;
}
float meanOf(vec3 v) {
    return sumOf(v) / 3.0;
}
float signOf(float x) {
    return x < 0.0 ? -1.0 : 1.0;
}

// Normalizes a vector whose squared length might overflow or underflow a float.
vec3 safeNormalize(vec3 v) {
    return normalize(v / maxOf(abs(v)));
}

// Tests the exponent bits directly, because a driver may optimise isnan() away.
bool isFinite(vec3 v) {
    return all(notEqual(floatBitsToUint(v) & 0x7f800000u, uvec3(0x7f800000u)));
}

vec4 unpackHalves(uvec2 bits) {
    return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
}

// Returns an orthonormal basis whose last column is the unit vector z (Duff et al. 2017).
mat3 frameAround(vec3 z) {
    float s = signOf(z.z);
    float a = -1.0 / (s + z.z);
    float b = z.x * z.y * a;
    return mat3(vec3(1.0 + s * z.x * z.x * a, s * b, -s * z.x), vec3(b, s + z.y * z.y * a, -z.y), z);
}

vec3 linearFromSrgb(vec3 c) {
    return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}
vec3 srgbFromLinear(vec3 c) {
    return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThanEqual(c, vec3(0.0031308)));
}

const mat3 REC709_FROM_XYZ =
    mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
