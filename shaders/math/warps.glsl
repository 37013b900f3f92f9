// Sampling routines that warp uniform random numbers into other distributions, and their pdfs. Directions are
// distributed about +Z unless stated otherwise, and their pdfs are per steradian.
#include "math/common.glsl"

// Samples the unit disc uniformly with the low-distortion concentric mapping (Shirley and Chiu 1997).
vec2 sampleDisc(vec2 u) {
    vec2 p = 2.0 * u - 1.0;
    bool wide = abs(p.x) > abs(p.y);
    float radius = wide ? p.x : p.y;
    float angle = radius == 0.0 ? 0.0 : PI / 4.0 * (wide ? p.y : p.x) / radius;
    vec2 turn = vec2(cos(angle), sin(angle));
    return radius * (wide ? turn : turn.yx);
}

vec3 sampleCosine(vec2 u) {
    vec2 p = sampleDisc(u);
    return vec3(p, sqrt(max(1.0 - dot(p, p), ULP)));
}

float cosinePdf(float cosTheta) {
    return max(cosTheta, 0.0) / PI;
}

// The versine of an angle is 1 - cos. Narrow lobes use it throughout, because near 1 the cosine itself has only a few
// distinct float values. `turns` is the azimuth as a fraction of a full circle.
vec3 directionFromVersine(float versine, float turns) {
    float angle = 2.0 * PI * turns - PI;
    return vec3(safeSqrt(versine * (2.0 - versine)) * vec2(cos(angle), sin(angle)), 1.0 - versine);
}

float versineBetween(vec3 a, vec3 b) {
    return 0.5 * dot(a - b, a - b);
}

// Samples a cone uniformly, given the versine of its half angle: 1 gives a hemisphere and 2 the whole sphere.
vec3 sampleCone(vec2 u, float versine) {
    return directionFromVersine(u.x * versine, u.y);
}
float conePdf(float versine) {
    return 1.0 / (2.0 * PI * versine);
}

// Computes cos^exponent from the versine, with a series for the logarithm at small angles.
float cosinePower(float versine, float exponent) {
    float series = -versine * (1.0 + versine * (0.5 + versine / 3.0));
    return versine < 1.0 ? exp(exponent * (versine < 0.02 ? series : log(1.0 - versine))) : 0.0;
}

// A direction with density proportional to cos^exponent (Lafortune and Willems 1994).
vec3 sampleCosinePower(vec2 u, float exponent) {
    float x = log(1.0 - u.x) / (exponent + 1.0);
    return directionFromVersine(x > -0.02 ? -x * (1.0 + x * (0.5 + x / 6.0)) : 1.0 - exp(x), u.y);
}

float cosinePowerPdf(float versine, float exponent) {
    return (exponent + 1.0) / (2.0 * PI) * cosinePower(versine, exponent);
}

// Samples a triangle uniformly, and returns the barycentric weights of its second and third vertex (Heitz 2019).
vec2 sampleTriangle(vec2 u) {
    return u.y > u.x ? vec2(0.5 * u.x, u.y - 0.5 * u.x) : vec2(u.x - 0.5 * u.y, 0.5 * u.y);
}

// Uniformly samples a regular polygon inscribed in the unit circle. Its first vertex is `turn` radians from the top.
vec2 samplePolygon(vec2 u, uint sides, float turn) {
    float sector = floor(u.x * float(sides));
    vec2 angles = turn + 2.0 * PI * (sector + vec2(0.0, 1.0)) / float(sides);
    vec2 weights = sampleTriangle(vec2(u.x * float(sides) - sector, u.y));
    return vec2(dot(weights, sin(angles)), -dot(weights, cos(angles)));
}

// Returns (x, y) such that atan(y, x) is half the solid angle of the spherical triangle with the unit vectors a, b and
// c as its vertices (Van Oosterom and Strackee 1983).
vec2 halfSolidAngle(vec3 a, vec3 b, vec3 c) {
    return vec2(1.0 + dot(a, b) + dot(b, c) + dot(c, a), abs(dot(a, cross(b - a, c - a))));
}

// Uniformly samples the spherical triangle a, b, c, whose area is `solidAngle` (Arvo 1995).
vec3 sampleSphericalTriangle(vec2 u, vec3 a, vec3 b, vec3 c, float solidAngle) {
    // Find the point p on the arc from a to c for which the triangle a, b, p has the fraction u.x of the area. The
    // formula of halfSolidAngle gives a linear equation for the tangent of half the angle between a and p.
    vec3 along = normalize(c - a - dot(c - a, a) * a);
    float cut = 0.5 * u.x * solidAngle;
    float y = sin(cut) * (1.0 + dot(a, b));
    float x = cos(cut) * abs(dot(cross(a, b), along)) - sin(cut) * dot(b, along);
    vec3 p = ((x * x - y * y) * a + 2.0 * x * y * along) / (x * x + y * y);

    float reach = versineBetween(b, p);
    float versine = u.y * reach;
    float sineRatio = sqrt(u.y * (2.0 - versine) / max(2.0 - reach, ULP));
    return normalize((1.0 - versine) * b + sineRatio * (p - b + reach * b));
}

// An offset in (-1, 1) with density 1 - |x|.
float sampleTent(float u) {
    return u < 0.5 ? sqrt(2.0 * u) - 1.0 : 1.0 - sqrt(2.0 - 2.0 * u);
}

// An offset in [-0.5, 0.5] with the density of the Blackman-Harris window.
float sampleBlackmanHarris(float u) {
    const vec3 terms = BLACKMAN_HARRIS.yzw / BLACKMAN_HARRIS.x;
    // The window is close to a Gaussian, so Tukey's approximation of the normal quantile is a good first guess, and two
    // Newton steps on the CDF are enough.
    float x = 0.36 * (pow(u + ULP, 0.29) - pow(1.0 - u, 0.29)) * 1.15;
    for (int i = 0; i < 2; ++i) {
        float s = sin(2.0 * PI * x);
        float c = cos(2.0 * PI * x);
        float cdf = 0.5 + x + s * dot(terms, vec3(1.0, c, (4.0 * c * c - 1.0) / 3.0)) / (2.0 * PI);
        float pdf = 1.0 + dot(terms, vec3(c, 2.0 * c * c - 1.0, c * (4.0 * c * c - 3.0)));
        x = clamp(x - clamp((cdf - u) / pdf, -0.05, 0.05), -0.5, 0.5);
    }
    return x;
}
