// Ray queries, and the rules that decide which intersections count as hits: alpha, culling and coincident faces.
#include "geometry/appearance.glsl"
#include "geometry/shapes.glsl"
#include "math/sequence.glsl"

const uint RAY_BOUNCE = 0u;
const uint RAY_CAMERA = 1u;
const uint RAY_SHADOW = 2u;
const uint RAY_CAMERA_SKIPS_MEDIA = 3u;  // A camera ray that ignores the boundaries of media, for AOVs and picking.

// With this salt, a surface stops a ray if it covers half or more, so that a mask has no speckles.
const uint BY_THRESHOLD = ~0u;

const float SAME_PLACE = 32.0 * ULP;  // Surfaces this close, relative to their coordinates, count as coincident.

// A null surface is one that a ray crosses without changing direction. The ray keeps its origin and only `near`
// advances, so rounding cannot make it hit the same surface twice.
const bool HAS_NULL_SURFACES = HAS(FEATURE_NESTING) || HAS(FEATURE_CLEAR_SHEETS);

struct Query {
    Ray ray;
    float reach;  // The largest distance at which a hit counts.
    uint kind;
    uint salt;   // Seeds the stochastic alpha test at partly transparent surfaces, or is BY_THRESHOLD.
    float near;  // Only hits beyond this count. If it is negative, its magnitude applies to front faces only.
};

// Whether a ray may ignore some of the surfaces that it meets.
const bool HAS_FILTERS = HAS(FEATURE_ALPHA) || HAS(FEATURE_CULLING) || HAS(FEATURE_NESTING);

float nearOf(Query query, bool isFront) {
    return !HAS_NULL_SURFACES ? 0.0 : isFront ? abs(query.near) : max(query.near, 0.0);
}

// Returns false if the ray ignores this intersection: it fails the alpha test, or the surface is culled or hidden for
// this kind of ray.
bool stopsRay(Query query, Hit hit, Primitive primitive, bool isFront) {
    bool skipsMedia = HAS(FEATURE_NESTING) && query.kind == RAY_CAMERA_SKIPS_MEDIA;
    if (!HAS(FEATURE_ALPHA) && !HAS(FEATURE_CULLING) && !skipsMedia) return true;
    Instance instance = instanceAt(hit.instance);
    Attributes attributes =
        attributesAt(instance, primitive, hit.weights, query.ray.origin + hit.distance * query.ray.direction);
    Material m =
        appearanceAt(instance, primitive, attributes, isFront, HAS(FEATURE_ALPHA) ? SLOTS_COVERAGE : 0u).material;
    if (skipsMedia && m.type == MATERIAL_MEDIUM) return false;
    uint unseen = MATERIAL_HIDES_FROM_CAMERA | (isFront ? 0u : MATERIAL_CULLED);
    if (HAS(FEATURE_CULLING) && (query.kind & RAY_CAMERA) != 0u && (m.flags & unseen) != 0u) return false;
    if (HAS(FEATURE_ALPHA) && query.salt == BY_THRESHOLD) return coverageOf(m) >= 0.5;
    return !HAS(FEATURE_ALPHA) ||
           unitFloat(hash(hash(query.salt, 2u * hit.instance + uint(isFront)), primitive.a.w)) < coverageOf(m);
}

// How much farther away a back face is taken to be than it is, so that the front face wins when two faces coincide.
float backFaceShift(Ray ray, float distance) {
    return SAME_PLACE * (distance + maxOf(abs(ray.origin)) / (HAS_NULL_SURFACES ? maxOf(abs(ray.direction)) : 1.0));
}

// Whether `offer` lies ahead of the ray and before `hit`. A back face is shifted first.
bool isNearer(inout Hit offer, Hit hit, Query query, bool isFront) {
    bool isAhead = offer.distance > 0.0;
    if (!isFront && (HAS_NULL_SURFACES || query.kind != RAY_SHADOW))
        offer.distance += backFaceShift(query.ray, offer.distance);
    return isAhead && offer.distance > nearOf(query, isFront) && offer.distance < hit.distance;
}

// Replaces `hit` with `offer` if that is a valid hit and the nearest so far.
void offerHit(inout Hit hit, Query query, Hit offer, Primitive primitive, bool isFront) {
    if (isNearer(offer, hit, query, isFront) && stopsRay(query, offer, primitive, isFront)) hit = offer;
}

Hit withPlane(Query query, Hit hit, uint instance) {
    Primitive plane = loadPrimitive(primitiveTable, scene.firstInstance + instance);
    bool isFront;
    float distance = intersectPlane(transformRay(objectFromWorldOf(plane), query.ray), isFront);
    Hit offer = Hit(distance, instance, scene.firstInstance + instance, vec2(0.0));
    if (isNearer(offer, hit, query, isFront) &&
        (!HAS(FEATURE_FILTERED_PLANES) || stopsRay(query, offer, plane, isFront)))
        hit = offer;
    return hit;
}

// Infinite planes have no bounding box, so they are not in the BVH and are tested here. `hit` is the BVH's result.
Hit withPlanes(Query query, Hit hit) {
    for (uint i = scene.firstPlane; HAS(FEATURE_PLANES) && i < scene.firstPlane + scene.planeCount; ++i)
        hit = withPlane(query, hit, i);
    return hit;
}
