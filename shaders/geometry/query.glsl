// What is asked of the scene's geometry, and which surfaces count for the answer.
#include "geometry/appearance.glsl"
#include "geometry/shapes.glsl"
#include "math/sequence.glsl"

const uint RAY_CAMERA = 0u;
const uint RAY_BOUNCE = 1u;
const uint RAY_SHADOW = 2u;  // any hit will do, not only the nearest

const float SAME_PLACE = 32.0 * ULP;  // of the coordinates

struct Query {
    Ray ray;
    float reach;
    uint kind;
    uint salt;  // decides at which half-transparent surfaces the ray stops
};

// Does the ray stop at this surface, or pass through a hole or a culled back?
bool stopsRay(Query query, Hit hit, Primitive primitive, bool isFront) {
    if (!HAS(FEATURE_ALPHA) && !HAS(FEATURE_CULLING)) return true;
    Instance instance = instanceAt(hit.instance);
    Material m = appearanceAt(instance, primitive, attributesAt(instance, primitive, hit.weights),
                              HAS(FEATURE_ALPHA) ? SLOTS_COVERAGE : 0u)
                     .material;
    if (HAS(FEATURE_CULLING) && query.kind == RAY_CAMERA && !isFront && (m.flags & MATERIAL_CULLED) != 0u) return false;
    return !HAS(FEATURE_ALPHA) ||
           unitFloat(hash(hash(query.salt, 2u * hit.instance + uint(isFront)), primitive.a.w)) < coverageOf(m);
}

// Takes `offer` for the ray's hit, if it is the nearest so far. A back counts as a hair further than it is, so that of
// two faces in one place the ray finds the one that looks at it.
void offerHit(inout Hit hit, Query query, Hit offer, Primitive primitive, bool isFront) {
    bool isAhead = offer.distance > 0.0;
    if (!isFront && query.kind != RAY_SHADOW)
        offer.distance += SAME_PLACE * (offer.distance + maxOf(abs(query.ray.origin)));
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
