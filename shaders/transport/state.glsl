// The state that a path carries from one stage to the next, and the random numbers that it draws. Each stage does one
// step of the work and sets Path::next. Stages do not depend on the schedule and do not trace rays: the schedule traces
// them, and passes in the hits.
#include "light/guide.glsl"
#include "light/tables.glsl"
#include "transport/interior.glsl"

const uint STAGE_START = 0u;
const uint STAGE_INTERSECT = 1u;
const uint STAGE_MEDIUM = 2u;
const uint STAGE_SHADE = 3u;
const uint STAGE_FINISH = 4u;

// The photon kernel runs the same stages, to trace photons into the map of light/photon_map.glsl.
const bool IS_PHOTON = HAS(FEATURE_PHOTON_KERNEL);

// scripts/generate_path_store.py reads the struct Path, and writes ZERO_PATH and the wavefront's loads and stores from
// it. These two marks are for that script. A member that is STORED_IF a condition holds keeps its value from emptyPath
// otherwise, and one that is STORED_APART is left out of storePath, since few stages change it.
#define STORED_IF(condition)
#define STORED_APART

// A pending shadow ray. While a path has one, the shadow stage runs before the stage in Path::next.
struct Shadow {
    Ray ray;
    vec3 light;   // The contribution to the pixel if nothing blocks the rest of the ray.
    float reach;  // The distance at which the ray ends; 0 if the path has no shadow ray.
    STORED_IF(HAS_INTERIORS) uvec4 interior;
    STORED_IF(HAS_NULL_SURFACES) float near;
    uint order;  // How many times this light has scattered; see orderOf.
    STORED_IF(HAS(FEATURE_LIGHT_GROUPS)) uint group;
};

const Shadow NO_SHADOW = Shadow(Ray(vec3(0.0), vec3(1.0)), vec3(0.0), 0.0, uvec4(0u), 0.0, 0u, 0u);

// The path's training samples that are still waiting for their light; see transport/guiding.glsl.
struct TrainingSamples {
    TrainingSample ofRay;     // For the direction that was last sampled at a diffuse surface.
    TrainingSample ofShadow;  // The value of ofRay when the pending shadow ray was created.
    TrainingSample ofDirect;  // For the direct light in the cell where the shadow ray starts.
    float depth;              // The distance to the first hit, for the guide's survey.
};

// Identifies the pixel sample that a path computes.
struct Sample {
    uvec2 pixel;  // The pixel, relative to the region being rendered.
    uint place;   // The Morton code of the pixel's position on the whole film.
    uint pass;    // The index of the pass within this job.
};

const uint PATH_SCATTERED = 1u;       // The path has scattered, so it no longer shows the background.
const uint PATH_EXTRA_ORDER = 2u;     // A medium or clear sheet added 1 to orderOf, but no bounce.
const uint PATH_CROSSED_MEDIUM = 4u;  // It crossed a scattering medium, so even directly seen light is noisy.
const uint PATH_CAUSTIC = 8u;         // Its last scattering event was at a surface that casts caustics.
const uint PATH_IN_SUBSURFACE = 16u;  // It is in a subsurface random walk.
const uint PATH_MIRRORED = 32u;       // Its ray is a shadow catcher's reflection ray.
const uint PATH_AT_AREA_LIGHT = 64u;  // Its ray ends at a visible area light, at the distance of its hit.

// The single-scattering albedo and the material of the subsurface random walk that a path is in.
struct SubsurfaceWalk {
    vec3 albedo;
    uint material;
};

struct Path {
    STORED_APART Sample of;
    uint next;     // The STAGE_* to run next.
    uint bounces;  // The number of surface scattering events before the current ray.
    uint salt;     // Random bits for Query::salt and for other choices that need no stratification.
    STORED_IF(HAS_FLAGS) uint flags;
    STORED_IF(HAS(FEATURE_MANY_SHADOW_RAYS))
    uint lightsDrawn;  // The number of light samples already taken at this hit.
    // The number of null surfaces crossed, subsurface entries and scatterings in media.
    STORED_IF(HAS_EVENTS) uint events;
    STORED_IF(HAS_EVENTS) float near;  // The ray's Query::near.
    STORED_IF(HAS_EVENTS)
    float reach;  // The ray's free-flight distance, if that was sampled in advance; otherwise FAR.
    Ray ray;
    STORED_APART Hit hit;
    Shadow shadow;
    vec3 throughput;
    float pdf;          // The ray's density per steradian, for MIS; 0 if no next-event estimation competes.
    Receiver previous;  // The point at which the ray was sampled.
    STORED_APART vec3 radiance;
    // In nanometres; 0 until the path meets a dispersive surface.
    STORED_IF(HAS(FEATURE_DISPERSION)) float wavelength;
    STORED_IF(HAS_INTERIORS || HAS_EVENTS) uvec4 interior;
    // The fraction of the throughput that the last photon lookup accounted for.
    STORED_IF(HAS(FEATURE_CAUSTICS)) vec3 photonPart;
    // The fade distance of the shadow catcher that reflected the path.
    STORED_IF(HAS(FEATURE_CATCHER_REFLECTION)) float fade;
    // The ObjectDetails::unlitBy of the surface that the ray left.
    STORED_IF(HAS(FEATURE_LIGHT_LINKS)) uint unlitBy;
    STORED_IF(HAS(FEATURE_SUBSURFACE)) SubsurfaceWalk subsurface;
    STORED_IF(HAS(FEATURE_GUIDING)) TrainingSamples training;
    // For AOVs: the columns are the radiance that scattered zero times, once and twice.
    STORED_APART STORED_IF(HAS(FEATURE_BOUNCE_LAYERS)) mat3 byBounce;
};

// Whether a hit may have to wait for a shadow ray before it is shaded. If not, Path::hit need not stay live while rays
// are traced.
const bool KEEPS_HITS = HAS(FEATURE_MANY_SHADOW_RAYS) || HAS_NULL_SURFACES || HAS(FEATURE_SCATTERING) || IS_PHOTON;
const bool HAS_EVENTS = HAS_NULL_SURFACES || HAS(FEATURE_SCATTERING);
const bool HAS_FLAGS = HAS_EVENTS || HAS(FEATURE_SEE_THROUGH) || HAS(FEATURE_CAUSTICS) ||
                       HAS(FEATURE_CATCHER_REFLECTION) || HAS(FEATURE_AREA_LIGHTS);

bool is(Path path, uint flag) {
    return HAS_FLAGS && (path.flags & flag) != 0u;
}
bool showsBackground(Path path) {
    return HAS_FLAGS ? !is(path, PATH_SCATTERED) : path.bounces == 0u;
}
bool isFromCamera(Path path) {
    return !IS_PHOTON && path.bounces == 0u && showsBackground(path);
}
bool isAtAreaLight(Path path) {
    return HAS(FEATURE_AREA_LIGHTS) && is(path, PATH_AT_AREA_LIGHT);
}
// The stage of a path that has reached the end of its ray.
uint stageAtHit(Path path) {
    return isAtAreaLight(path) ? STAGE_FINISH : STAGE_SHADE;
}
// The number of times that light found by the current ray scatters on its way to the camera, as used for the bounce
// AOVs and the indirect clamp. All scattering in media counts as one event in total.
uint orderOf(Path path) {
    return path.bounces + uint(is(path, PATH_EXTRA_ORDER));
}
// The distance along the ray at which the current segment begins, which is at the last null surface crossed.
float beginningOf(Path path) {
    return HAS_NULL_SURFACES ? max(path.near, 0.0) : 0.0;
}

// Overwrites members that are no longer needed with constants, so that the compiler can free their registers.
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

// At each bounce, every use of random numbers has its own pair of sample dimensions, selected by one of these purposes.
const uint FOR_PIXEL = 0u;
const uint FOR_LENS = 1u;
const uint FOR_LIGHT = 2u;
const uint FOR_BSDF = 3u;
const uint FOR_CHOICES = 4u;  // Russian roulette, and the choice between reflection and refraction.
const uint FOR_WAVELENGTH = 5u;
const uint FOR_NOISE = 6u;
const uint FOR_NULL_OR_SUBSURFACE = 7u;
const uint PURPOSES = 8u;
const uint FOR_FREE_FLIGHT = 1u << 17;  // These start high, to stay clear of bounces * PURPOSES + purpose.
const uint FOR_PHASE = FOR_FREE_FLIGHT + 1u;
const uint FOR_MEDIUM_POINT = FOR_FREE_FLIGHT + 2u;
const uint FOR_MEDIUM_LIGHT = FOR_FREE_FLIGHT + 3u;
const uint FOR_CATCHER = FOR_FREE_FLIGHT + 4u;
const uint FOR_PHOTON_CELL = FOR_FREE_FLIGHT + 5u;

uint sampleIndexOf(Path path) {
    return frame.firstSample + path.of.pass;
}
uint seedFor(Path path, uint purpose) {
    uint events = HAS_EVENTS ? path.events << 18 : 0u;
    return hash(frame.seed * 0x2c1b3c6du + (IS_PHOTON ? 0x68e31da4u : 0u), events + path.bounces * PURPOSES + purpose);
}
// Returns the path's low-discrepancy 2D sample for a purpose. It changes only when `bounces` or `events` does.
vec2 draw(Path path, uint purpose) {
    return pixelSample(sampleIndexOf(path), path.of.place, seedFor(path, purpose));
}
// Returns unstratified random bits. Like draw, it gives the same value until `bounces` or `events` changes.
uint drawNoise(Path path) {
    return hash(hash(seedFor(path, FOR_NOISE), path.of.place), sampleIndexOf(path));
}
