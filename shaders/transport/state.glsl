// All that a path carries from one stage to the next, and the numbers that it draws. A stage does one thing to a path
// and names the next one. It knows no schedule, and traces no ray: it is handed what the ray found.
#include "geometry/query.glsl"
#include "light/guide.glsl"
#include "light/tables.glsl"

const uint STAGE_START = 0u;
const uint STAGE_INTERSECT = 1u;
const uint STAGE_SHADE = 2u;
const uint STAGE_FINISH = 3u;

// While a path has one, the shadow stage comes before the next.
struct Shadow {
    Ray ray;
    vec3 light;   // what it adds if all of it gets through
    float reach;  // 0: there is none
};

const Shadow NO_SHADOW = Shadow(Ray(vec3(0.0), vec3(1.0)), vec3(0.0), 0.0);

// What the guide is still to be told: see transport/guiding.glsl.
struct Lessons {
    Lesson ofRay;     // for the direction that was last sampled
    Lesson ofShadow;  // for the one before, which the shadow ray still belongs to
    Lesson ofDirect;  // for the shadow ray itself
    float depth;      // of the first hit
};

// Whose sample a path is.
struct Sample {
    uvec2 pixel;  // in the region
    uint place;   // the pixel's on the film, in Z order
    uint pass;    // among those of this job
};

struct Path {
    Sample of;
    uint next;         // the stage
    uint bounces;      // scattering events before the ray
    uint salt;         // of its queries
    uint lightsDrawn;  // at this hit, where there are several shadow rays
    Ray ray;
    Hit hit;
    Shadow shadow;
    vec3 throughput;
    float pdf;          // of the ray; 0 if no shadow ray competed with it
    Receiver previous;  // where the ray was sampled
    vec3 radiance;
    vec3 absorption;   // of the medium that it is in
    float wavelength;  // in nanometres; 0 until dispersion has chosen one
    Lessons lessons;
    mat3 byBounce;  // the parts of the radiance that scattered never, once and twice
};

// Can a hit be shaded more than once? Otherwise a path need not keep it while other rays are traced.
const bool KEEPS_HITS = HAS(FEATURE_MANY_SHADOW_RAYS);

bool hasShadow(Path path) {
    return path.shadow.reach > 0.0;
}

// What a pair of dimensions is for, at each bounce.
const uint FOR_PIXEL = 0u;
const uint FOR_LENS = 1u;
const uint FOR_LIGHT = 2u;
const uint FOR_BSDF = 3u;
const uint FOR_CHOICES = 4u;  // roulette, and reflection or refraction
const uint FOR_WAVELENGTH = 5u;
const uint FOR_NOISE = 6u;
const uint PURPOSES = 8u;

uint sampleIndexOf(Path path) {
    return frame.firstSample + path.of.pass;
}
uint seedFor(Path path, uint purpose) {
    return hash(frame.seed * 0x2c1b3c6du, path.bounces * PURPOSES + purpose);
}
vec2 draw(Path path, uint purpose) {
    return pixelSample(sampleIndexOf(path), path.of.place, seedFor(path, purpose));
}
uint drawNoise(Path path) {
    return hash(hash(seedFor(path, FOR_NOISE), path.of.place), sampleIndexOf(path));
}
