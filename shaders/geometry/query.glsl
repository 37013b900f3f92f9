// What is asked of the scene's geometry, and which surfaces count for the answer.
#include "geometry/appearance.glsl"
#include "geometry/shapes.glsl"
#include "math/sequence.glsl"

const uint RAY_BOUNCE = 0u;
const uint RAY_CAMERA = 1u;
const uint RAY_SHADOW = 2u;
const uint RAY_CLEAR_SIGHTED = 3u;  // a camera's, that sees no medium

const float SAME_PLACE = 32.0 * ULP;  // of the coordinates

// Are there surfaces that a ray goes on through? It then stays the same ray, so no rounding can make it meet one twice.
const bool HAS_NULL_SURFACES = HAS(FEATURE_NESTING) || HAS(FEATURE_CLEAR_SHEETS);

struct Query {
    Ray ray;
    float reach;
    uint kind;
    uint salt;   // decides at which half-transparent surfaces the ray stops
    float near;  // only what lies beyond counts. If it is negative, its size holds for fronts alone.
};

// A shadow ray that cannot pass anything is answered by any hit.
bool takesAnyHit(Query query) {
    return !HAS_NULL_SURFACES && query.kind == RAY_SHADOW;
}

float nearOf(Query query, bool isFront) {
    return !HAS_NULL_SURFACES ? 0.0 : isFront ? abs(query.near) : max(query.near, 0.0);
}

// Does the ray stop at this surface, or pass through a hole or a culled back?
bool stopsRay(Query query, Hit hit, Primitive primitive, bool isFront) {
    bool skipsMedia = HAS(FEATURE_NESTING) && query.kind == RAY_CLEAR_SIGHTED;
    if (!HAS(FEATURE_ALPHA) && !HAS(FEATURE_CULLING) && !skipsMedia) return true;
    Instance instance = instanceAt(hit.instance);
    Attributes attributes =
        attributesAt(instance, primitive, hit.weights, query.ray.origin + hit.distance * query.ray.direction);
    Material m =
        appearanceAt(instance, primitive, attributes, isFront, HAS(FEATURE_ALPHA) ? SLOTS_COVERAGE : 0u).material;
    if (skipsMedia && m.type == MATERIAL_MEDIUM) return false;
    uint unseen = MATERIAL_HIDES_FROM_CAMERA | (isFront ? 0u : MATERIAL_CULLED);
    if (HAS(FEATURE_CULLING) && (query.kind & RAY_CAMERA) != 0u && (m.flags & unseen) != 0u) return false;
    return !HAS(FEATURE_ALPHA) ||
           unitFloat(hash(hash(query.salt, 2u * hit.instance + uint(isFront)), primitive.a.w)) < coverageOf(m);
}

// Takes `offer` for the ray's hit, if it is the nearest so far. A back counts as a hair further than it is, so that of
// two faces in one place the ray finds the one that looks at it.
void offerHit(inout Hit hit, Query query, Hit offer, Primitive primitive, bool isFront) {
    bool isAhead = offer.distance > 0.0;
    float origin = maxOf(abs(query.ray.origin)) / (HAS_NULL_SURFACES ? maxOf(abs(query.ray.direction)) : 1.0);
    if (!isFront && !takesAnyHit(query)) offer.distance += SAME_PLACE * (offer.distance + origin);
    isAhead = isAhead && offer.distance > nearOf(query, isFront);
    if (isAhead && offer.distance < hit.distance && stopsRay(query, offer, primitive, isFront)) hit = offer;
}

// Planes have no bounds, so they stand outside the tree. `hit` is what the ray found in there.
Hit withPlanes(Query query, Hit hit) {
    for (uint i = scene.firstPlane; HAS(FEATURE_PLANES) && i < scene.firstPlane + scene.planeCount; ++i) {
        Primitive plane = loadPrimitive(primitiveTable, scene.firstInstance + i);
        bool isFront;
        float distance = intersectPlane(transformRay(objectFromWorldOf(plane), query.ray), isFront);
        offerHit(hit, query, Hit(distance, i, scene.firstInstance + i, vec2(0.0)), plane, isFront);
    }
    return hit;
}
