// A path's state between bounces, the numbers that it draws, and the light that it gathers.
#include "geometry/traversal.glsl"
#include "light/guide.glsl"
#include "light/lights.glsl"
#include "transport/camera.glsl"

struct Path {
    uvec2 pixel;   // in the region
    uint place;    // the pixel's on the film, in Z order
    uint bounces;  // scattering events so far
    vec3 radiance;
    mat3 byBounce;  // the parts of it that scattered never, once and twice
    vec3 throughput;
    vec3 unshadowed;      // what the shadow ray in flight adds if it gets through
    Receiver previous;    // where the ray in flight was sampled
    float pdf;            // its density there; 0 if no shadow ray competed with it
    vec3 absorption;      // of the medium that it is in
    float wavelength;     // in nanometres; 0 until dispersion has chosen one
    Lesson lesson;        // for the direction that was last sampled
    Lesson shadowLesson;  // for the one before, which the shadow ray in flight still belongs to
    Lesson directLesson;  // for the shadow ray itself
    float depth;          // of the first hit
};

// What a pair of dimensions is for, at each bounce.
const uint FOR_PIXEL = 0u;
const uint FOR_LENS = 1u;
const uint FOR_LIGHT = 2u;
const uint FOR_BSDF = 3u;
const uint FOR_CHOICES = 4u;  // roulette, and reflection or refraction
const uint FOR_WAVELENGTH = 5u;
const uint FOR_NOISE = 6u;
const uint PURPOSES = 8u;

uint seedFor(Path path, uint purpose) {
    return hash(frame.seed * 0x2c1b3c6du, path.bounces * PURPOSES + purpose);
}
vec2 draw(Path path, uint purpose) {
    return pixelSample(frame.sampleIndex, path.place, seedFor(path, purpose));
}
uint drawNoise(Path path) {
    return hash(hash(seedFor(path, FOR_NOISE), path.place), frame.sampleIndex);
}

const Query NO_RAYS = Query(Ray(vec3(0.0), vec3(1.0)), 0.0, Ray(vec3(0.0), vec3(1.0)), 0.0, false, 0u);

Query startPath(out Path path, uvec2 pixel) {
    const vec3 zero = vec3(0.0);
    path = Path(pixel, zOrder(frame.origin + pixel), 0u, zero, mat3(0.0), vec3(1.0), zero, Receiver(frame.eye, zero),
                0.0, zero, 0.0, NO_LESSON, NO_LESSON, NO_LESSON, 0.0);
    Query query = NO_RAYS;
    query.ray = cameraRay(pixel, samplePixelOffset(draw(path, FOR_PIXEL)), sampleLens(draw(path, FOR_LENS)));
    query.reach = FAR;
    query.fromCamera = true;
    query.salt = drawNoise(path);
    return query;
}

uint samplingOf(Path path) {
    return 2u * (frame.origin.x + path.pixel.x) < frame.filmSize.x ? frame.sampling.x : frame.sampling.y;
}

// The power heuristic (Veach and Guibas 1995), as a ratio so that sharp lobes do not overflow.
float misWeight(float pdf, float otherPdf) {
    return 1.0 / (1.0 + square(min(otherPdf / pdf, 1e18)));
}

// What light that has scattered `bounces` times adds to the picture.
vec3 contribution(Path path, vec3 radiance, uint bounces) {
    if (frame.onlyBounce != NONE && bounces != frame.onlyBounce) return vec3(0.0);
    vec3 value = path.throughput * radiance;
    bool capped = frame.indirectClamp > 0.0 && bounces > 1u && maxOf(value) > frame.indirectClamp;
    return capped ? value * (frame.indirectClamp / maxOf(value)) : value;
}

void addLight(inout Path path, vec3 value, uint bounces) {
    path.radiance += value;
    if (HAS(FEATURE_BOUNCE_LAYERS)) path.byBounce += outerProduct(value, vec3(equal(uvec3(bounces), uvec3(0, 1, 2))));
}

void gather(inout Path path, Arrival arrival) {
    float weight = path.pdf > 0.0 ? misWeight(path.pdf, float(frame.lightSamples) * arrival.pdf) : 1.0;
    addLight(path, contribution(path, arrival.radiance * weight, path.bounces), path.bounces);
}

void gatherDistant(inout Path path, vec3 direction) {
    float chance = distantChance(path.previous);
    bool isHidden = frame.hidesSky != 0u && path.bounces == 0u;
    gather(path, isHidden ? Arrival(frame.background, 0.0) : skyAlong(direction, chance));
    for (uint i = 0u; HAS(FEATURE_SUNS) && i < scene.distantCount && !isHidden; ++i)
        gather(path, sunAlong(i, direction, chance));
}
