// All that a path carries from one stage to the next, and the numbers that it draws. A stage does one thing to a path
// and names the next one. It knows no schedule, and traces no ray: it is handed what the ray found.
#include "light/guide.glsl"
#include "light/tables.glsl"
#include "transport/interior.glsl"

const uint STAGE_START = 0u;
const uint STAGE_INTERSECT = 1u;
const uint STAGE_MEDIUM = 2u;
const uint STAGE_SHADE = 3u;
const uint STAGE_FINISH = 4u;

// The same stages take photons from the lights to the map of light/photon_map.glsl.
const bool IS_PHOTON = HAS(FEATURE_PHOTON_KERNEL);

// While a path has one, the shadow stage comes before the next.
struct Shadow {
    Ray ray;
    vec3 light;   // what it adds if all of it gets through
    float reach;  // 0: there is none
    uvec4 interior;
    float near;
    uint order;  // of that light: see orderOf
};

const Shadow NO_SHADOW = Shadow(Ray(vec3(0.0), vec3(1.0)), vec3(0.0), 0.0, uvec4(0u), 0.0, 0u);

// What the guide is still to be told: see transport/guiding.glsl.
struct TrainingSamples {
    TrainingSample ofRay;     // for the direction that was last sampled
    TrainingSample ofShadow;  // for the one before, which the shadow ray still belongs to
    TrainingSample ofDirect;  // for the shadow ray itself
    float depth;              // of the first hit
};

// Whose sample a path is.
struct Sample {
    uvec2 pixel;  // in the region
    uint place;   // the pixel's on the film, in Z order
    uint pass;    // among those of this job
};

const uint PATH_TURNED = 1u;          // it no longer shows the background
const uint PATH_DIFFUSED = 2u;        // a medium or a sheet has scattered it, which is no bounce
const uint PATH_CROSSED_MEDIUM = 4u;  // a medium might have, so even the light that it sees directly is noisy
const uint PATH_CAUSTIC = 8u;         // it comes from a surface that casts caustics
const uint PATH_IN_SUBSURFACE = 16u;  // it walks under a surface
const uint PATH_MIRRORED = 32u;       // it has just left a catcher, to look for an object

// What it walks in there.
struct SubsurfaceWalk {
    vec3 albedo;
    uint material;
};

struct Path {
    Sample of;
    uint next;         // the stage
    uint bounces;      // scattering events before the ray
    uint salt;         // of its queries
    uint lightsDrawn;  // at this hit, where there are several shadow rays
    uint flags;
    uint events;  // passages, and scatterings in media
    float near;   // of the ray, as in a Query
    float reach;  // less than FAR if the ray is known to scatter there
    Ray ray;
    Hit hit;
    Shadow shadow;
    vec3 throughput;
    float pdf;          // of the ray; 0 if no shadow ray competed with it
    Receiver previous;  // where the ray was sampled
    vec3 radiance;
    float wavelength;  // in nanometres; 0 until dispersion has chosen one
    uvec4 interior;
    vec3 photonPart;  // of the throughput: what has been lit by photons where it last gathered them
    SubsurfaceWalk subsurface;
    float fade;  // of the catcher that has mirrored it
    TrainingSamples training;
    mat3 byBounce;  // the parts of the radiance that scattered never, once and twice
};

// Can a hit have to wait for a shadow ray? Otherwise a path need not keep it while other rays are traced.
const bool KEEPS_HITS = HAS(FEATURE_MANY_SHADOW_RAYS) || HAS_NULL_SURFACES || HAS(FEATURE_SCATTERING) || IS_PHOTON;
const bool HAS_EVENTS = HAS_NULL_SURFACES || HAS(FEATURE_SCATTERING);
const bool HAS_FLAGS =
    HAS_EVENTS || HAS(FEATURE_SEE_THROUGH) || HAS(FEATURE_CAUSTICS) || HAS(FEATURE_CATCHER_REFLECTION);

bool is(Path path, uint flag) {
    return HAS_FLAGS && (path.flags & flag) != 0u;
}
bool showsBackground(Path path) {
    return HAS_FLAGS ? !is(path, PATH_TURNED) : path.bounces == 0u;
}
bool isFromCamera(Path path) {
    return !IS_PHOTON && path.bounces == 0u && showsBackground(path);
}
// How often the light that its ray finds has scattered, for layers and clamping. All media together count once.
uint orderOf(Path path) {
    return path.bounces + uint(is(path, PATH_DIFFUSED));
}
// Where the stretch of the ray that ends at the hit begins.
float beginningOf(Path path) {
    return HAS_NULL_SURFACES ? max(path.near, 0.0) : 0.0;
}

// Tells a compiler that these need no registers from here on.
void forgetRay(inout Path path) {
    path.ray = NO_SHADOW.ray;
    path.previous = Receiver(vec3(0.0), vec3(0.0));
    path.pdf = 0.0;
    path.training.ofShadow = path.training.ofDirect = NO_TRAINING;
}

void sendAlong(inout Path path, Ray ray) {
    path.ray = ray;
    path.near = 0.0;
    path.reach = FAR;
    path.next = STAGE_INTERSECT;
}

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
const uint FOR_NULL_OR_SUBSURFACE = 7u;
const uint PURPOSES = 8u;
const uint FOR_FREE_FLIGHT = 1u << 17;  // these lie beyond all bounces
const uint FOR_PHASE = FOR_FREE_FLIGHT + 1u;
const uint FOR_MEDIUM_POINT = FOR_FREE_FLIGHT + 2u;
const uint FOR_MEDIUM_LIGHT = FOR_FREE_FLIGHT + 3u;
const uint FOR_CATCHER = FOR_FREE_FLIGHT + 4u;

uint sampleIndexOf(Path path) {
    return frame.firstSample + path.of.pass;
}
uint seedFor(Path path, uint purpose) {
    uint events = HAS_EVENTS ? path.events << 18 : 0u;
    return hash(frame.seed * 0x2c1b3c6du + (IS_PHOTON ? 0x68e31da4u : 0u), events + path.bounces * PURPOSES + purpose);
}
vec2 draw(Path path, uint purpose) {
    return pixelSample(sampleIndexOf(path), path.of.place, seedFor(path, purpose));
}
uint drawNoise(Path path) {
    return hash(hash(seedFor(path, FOR_NOISE), path.of.place), sampleIndexOf(path));
}
