// Traces a bounce's two rays, the shadow ray and then the next ray of the path, through both levels of the tree.
// It goes in steps and can be paused, so that lanes that have finished need not wait for the slowest.
#include "geometry/appearance.glsl"
#include "geometry/wide_node.glsl"
#include "math/sequence.glsl"

struct Query {
    Ray shadow;
    float shadowReach;  // 0: there is no shadow ray
    Ray ray;
    float reach;  // 0: there is no such ray
    bool fromCamera;
    uint salt;  // decides at which half-transparent surfaces the rays stop
};

struct Traversal {
    Query query;
    bool done;
    bool blocked;  // the shadow ray's result
    Hit hit;       // the other's

    bool inShadow;
    float reach;
    PreparedRay ray;  // in the space of the tree at hand
    Group nodes;
    Group primitives;
    bool atInstance;   // the next primitive is no triangle
    int depth;         // of the stack
    uint mesh;         // the instance that the ray is in, or NONE
    Group outerNodes;  // where the top level goes on
    Group outerPrimitives;
    int outerDepth;
};

// The host sizes it by the depth of the scene's trees.
Group stack[STACK_SIZE];

// Does the ray stop at this surface, or pass through a hole or a culled back?
bool stopsRay(Query query, bool isCameraRay, uint index, Primitive primitive, vec2 weights, bool isFront) {
    if (!(HAS(FEATURE_ALPHA) || HAS(FEATURE_CULLING))) return true;
    Instance instance = loadInstance(instanceTable, index);
    Material m = appearanceAt(instance, primitive, attributesAt(instance, primitive, weights),
                              HAS(FEATURE_ALPHA) ? SLOTS_COVERAGE : 0u)
                     .material;
    if (HAS(FEATURE_CULLING) && isCameraRay && !isFront && (m.flags & MATERIAL_CULLED) != 0u) return false;
    return !HAS(FEATURE_ALPHA) ||
           unitFloat(hash(hash(query.salt, 2u * index + uint(isFront)), primitive.a.w)) < coverageOf(m);
}

// Planes have no bounds, so they stand outside the tree.
void testPlanes(inout Traversal t) {
    for (uint i = scene.firstPlane; i < scene.firstPlane + scene.planeCount; ++i) {
        Primitive plane = loadPrimitive(primitiveTable, scene.firstInstance + i);
        bool isFront;
        float distance = intersectPlane(transformRay(objectFromWorldOf(plane), t.query.shadow), isFront);
        if (distance > 0.0 && distance < t.query.shadowReach && stopsRay(t.query, false, i, plane, vec2(0.0), isFront))
            t.blocked = true;
        distance = intersectPlane(transformRay(objectFromWorldOf(plane), t.query.ray), isFront);
        if (distance > 0.0 && distance < t.hit.distance &&
            stopsRay(t.query, t.query.fromCamera, i, plane, vec2(0.0), isFront)) {
            t.hit = Hit(distance, i, scene.firstInstance + i, vec2(0.0));
        }
    }
}

Ray worldRay(Traversal t) {
    return t.inShadow ? t.query.shadow : t.query.ray;
}

void startAtRoot(inout Traversal t) {
    t.reach = t.inShadow ? t.query.shadowReach : t.hit.distance;
    t.done = t.reach == 0.0;
    t.nodes = rootGroup(scene.root);
    t.primitives = NO_GROUP;
    t.atInstance = false;
    t.depth = t.outerDepth = 0;
    t.mesh = NONE;
}

void beginTraversal(inout Traversal t, Query query) {
    t.query = query;
    t.blocked = false;
    t.hit = MISS;
    t.hit.distance = query.reach;
    if (HAS(FEATURE_PLANES)) testPlanes(t);
    t.inShadow = query.shadowReach > 0.0 && !t.blocked;
    startAtRoot(t);
    t.ray = prepare(worldRay(t));
}

uint nextPrimitive(Traversal t) {
    return t.primitives.first + uint(findLSB(t.primitives.bits));
}
bool isInMesh(Traversal t) {
    return HAS(FEATURE_MESHES) && t.mesh != NONE;
}
bool isIdle(Traversal t) {
    return !hasNodes(t.nodes) && t.primitives.bits == 0u;
}

void offerHit(inout Traversal t, Hit hit, Primitive primitive, bool isFront) {
    if (!(hit.distance > 0.0 && hit.distance < t.reach)) return;
    if (!stopsRay(t.query, t.query.fromCamera, hit.instance, primitive, hit.weights, isFront)) return;
    t.reach = hit.distance;
    t.blocked = t.blocked || t.inShadow;
    if (!t.inShadow) t.hit = hit;
}

void popNodes(inout Traversal t) {
    if (!hasNodes(t.nodes) && t.depth > t.outerDepth) t.nodes = stack[--t.depth];
}

// The common work: one triangle and, if that was the last primitive in hand, one node. Both are fetched first, so
// that their cache misses overlap; a lane with no use for one fetches entry 0. Returns whether more of it follows.
bool stepAmongMeshes(inout Traversal t) {
    uint octant = octantOf(t.ray);
    uint later = t.primitives.bits & (t.primitives.bits - 1u);
    bool hasPrimitive = t.primitives.bits != 0u;
    bool hasNode = hasNodes(t.nodes) && later == 0u;
    uint index = hasPrimitive ? nextPrimitive(t) : 0u;
    Group rest = t.nodes;
    uint child = takeNearestNode(rest, octant);
    Primitive primitive = loadPrimitive(primitiveTable, index);
    BvhNode node = loadBvhNode(nodeTable, hasNode ? child : 0u);
    if (hasPrimitive && !isTriangle(primitive)) {
        t.atInstance = true;
        return false;
    }

    t.primitives.bits = later;
    if (hasPrimitive) {
        vec2 weights;
        bool isFront;
        float distance = intersectTriangle(t.ray, cornersOf(primitive), weights, isFront);
        offerHit(t, Hit(distance, isInMesh(t) ? t.mesh : index - scene.firstInstance, index, weights), primitive,
                 isFront);
    }
    stack[t.depth] = rest;  // always stored and only sometimes kept, which is cheaper than a branch for each lane
    t.depth += int(hasNode && hasNodes(rest));
    if (hasNode) testNode(node, t.ray, octant, t.reach, t.nodes, t.primitives);
    popNodes(t);
    return !isIdle(t) && !(t.inShadow && t.blocked);
}

// Without meshes the tree fits in the cache, and a ray meets several primitives for each node. So a step is one node
// and all that it holds.
bool stepAmongShapes(inout Traversal t) {
    uint octant = octantOf(t.ray);
    BvhNode node = loadBvhNode(nodeTable, takeNearestNode(t.nodes, octant));
    stack[t.depth] = t.nodes;
    t.depth += int(hasNodes(t.nodes));
    testNode(node, t.ray, octant, t.reach, t.nodes, t.primitives);
    Ray ray = worldRay(t);
    do {
        bool hasPrimitive = t.primitives.bits != 0u;
        uint index = hasPrimitive ? nextPrimitive(t) : 0u;
        t.primitives.bits &= t.primitives.bits - 1u;
        Primitive primitive = loadPrimitive(primitiveTable, index);
        vec2 weights = vec2(0.0);
        bool isFront;
        float distance = HAS(FEATURE_SPHERES) && !isTriangle(primitive)
                             ? intersectSphere(transformRay(objectFromWorldOf(primitive), ray), isFront)
                             : intersectTriangle(t.ray, cornersOf(primitive), weights, isFront);
        offerHit(t, Hit(hasPrimitive ? distance : 0.0, index - scene.firstInstance, index, weights), primitive,
                 isFront);
    } while (t.primitives.bits != 0u);
    popNodes(t);
    return !isIdle(t) && !(t.inShadow && t.blocked);
}

bool stepInTree(inout Traversal t) {
    return HAS(FEATURE_MESHES) ? stepAmongMeshes(t) : stepAmongShapes(t);
}

// Tests a sphere or enters a mesh. Returns the ray to go on with.
Ray visitInstance(inout Traversal t) {
    uint index = nextPrimitive(t);
    t.primitives.bits &= t.primitives.bits - 1u;
    t.atInstance = false;
    Primitive primitive = loadPrimitive(primitiveTable, index);
    Instance instance = loadInstance(instanceTable, index - scene.firstInstance);
    Ray local = transformRay(objectFromWorldOf(primitive), worldRay(t));
    if (HAS(FEATURE_SPHERES) && instance.shape == SHAPE_SPHERE) {
        bool isFront;
        float distance = intersectSphere(local, isFront);
        offerHit(t, Hit(distance, index - scene.firstInstance, index, vec2(0.0)), primitive, isFront);
        return worldRay(t);
    }
    t.mesh = index - scene.firstInstance;
    t.outerNodes = t.nodes;
    t.outerPrimitives = t.primitives;
    t.outerDepth = t.depth;
    t.nodes = rootGroup(instance.root);
    t.primitives = NO_GROUP;
    return local;
}

// The rarer work, where stepInTree has stopped: into or out of an instance, on to the second ray, or the end.
void changeCourse(inout Traversal t) {
    Ray ray = worldRay(t);
    if (HAS(FEATURE_MESHES) && t.atInstance) {
        ray = visitInstance(t);
    } else if (isInMesh(t)) {
        t.mesh = NONE;
        t.nodes = t.outerNodes;
        t.primitives = t.outerPrimitives;
        t.outerDepth = 0;
    }
    if (t.inShadow && (t.blocked || isIdle(t))) {
        t.inShadow = false;
        startAtRoot(t);
        ray = t.query.ray;
    }
    t.done = t.done || isIdle(t);
    t.ray = prepare(ray);
}

void stepTraversal(inout Traversal t) {
    if (!stepInTree(t)) changeCourse(t);
}

void finishTraversal(inout Traversal t) {
    while (!t.done) stepTraversal(t);
}

// The ray of a query that has no shadow ray, traced on the spot.
Hit nearestHit(Query query) {
    Traversal t;
    beginTraversal(t, query);
    finishTraversal(t);
    return t.hit;
}

int activeLanes() {
#ifdef BALLOT
    ivec2 counts = bitCount(unpackUint2x32(ballotARB(true)));
    return counts.x + counts.y;
#else
    return 1;
#endif
}

// Goes on until this lane is done, or so many others are that they should be given new rays (Aila and Laine 2009).
// In the same way, lanes wait for a few others before they change course together.
void advanceTraversal(inout Traversal t) {
    int fewest = activeLanes() / (HAS(FEATURE_MESHES) ? 2 : 8);
    while (!t.done) {
        int lanes = activeLanes();
        bool goesOn;
        do {
            goesOn = stepInTree(t);
        } while (goesOn && HAS(FEATURE_MESHES) && activeLanes() > lanes * 5 / 8);
        if (!goesOn) changeCourse(t);
        if (t.done || activeLanes() <= fewest) break;
    }
}
