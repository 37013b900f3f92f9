// Takes a ray through both levels of the tree. It goes in steps and can be paused, so that lanes that have finished
// need not wait for the slowest. The caller keeps the query.
#include "geometry/query.glsl"
#include "geometry/stack.glsl"

struct Traversal {
    bool done;
    Hit hit;  // the nearest so far; without one, its distance is the query's reach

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

// See stepAmongShapes.
const bool TAKES_WHOLE_NODES = FOR_SOFTWARE != 0 && !HAS(FEATURE_MESHES);
const bool VISITS_INSTANCES = HAS(FEATURE_MESHES) || (HAS(FEATURE_SPHERES) && !TAKES_WHOLE_NODES);

// Leaves t.ray to the caller.
void returnToRoot(inout Traversal t, float reach) {
    t.done = false;
    t.hit = MISS;
    t.hit.distance = reach;
    t.nodes = rootGroup(scene.root);
    t.primitives = NO_GROUP;
    t.atInstance = false;
    t.depth = t.outerDepth = 0;
    t.mesh = NONE;
}

void beginTraversal(inout Traversal t, Query query) {
    returnToRoot(t, query.reach);
    t.ray = prepare(query.ray);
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
bool isAnswered(Traversal t, Query query) {
    return takesAnyHit(query) && t.hit.instance != NONE;
}

void testTriangle(inout Traversal t, Query query, uint index, Primitive triangle) {
    vec2 weights;
    bool isFront;
    float distance = intersectTriangle(t.ray, cornersOf(triangle), weights, isFront);
    uint instance = isInMesh(t) ? t.mesh : index - scene.firstInstance;
    offerHit(t.hit, query, Hit(distance, instance, index, weights), triangle, isFront);
}

// The common work: one triangle and, if that was the last primitive in hand, one node. It stops at any other primitive.
#if !FOR_SOFTWARE
void stepAmongNodes(inout Traversal t, Query query) {
    if (t.primitives.bits != 0u) {
        uint index = nextPrimitive(t);
        Primitive primitive = loadPrimitive(primitiveTable, index);
        t.atInstance = VISITS_INSTANCES && !isTriangle(primitive);
        if (t.atInstance) return;
        t.primitives.bits &= t.primitives.bits - 1u;
        testTriangle(t, query, index, primitive);
    }
    if (t.primitives.bits != 0u || !hasNodes(t.nodes)) return;
    uint octant = octantOf(t.ray);
    BvhNode node = loadBvhNode(nodeTable, takeNearestNode(t.nodes, octant));
    if (hasNodes(t.nodes)) putOnStack(t.depth++, t.nodes);
    testNode(node, t.ray, octant, t.hit.distance, t.nodes, t.primitives);
}
#else
// Both are fetched first, so that a CPU overlaps their cache misses; a lane with no use for one fetches entry 0.
void stepAmongMeshes(inout Traversal t, Query query) {
    uint octant = octantOf(t.ray);
    uint later = t.primitives.bits & (t.primitives.bits - 1u);
    bool hasPrimitive = t.primitives.bits != 0u;
    uint index = hasPrimitive ? nextPrimitive(t) : 0u;
    bool hasNode = hasNodes(t.nodes) && later == 0u;
    Group rest = t.nodes;
    uint child = takeNearestNode(rest, octant);
    Primitive primitive = loadPrimitive(primitiveTable, index);
    BvhNode node = loadBvhNode(nodeTable, hasNode ? child : 0u);
    t.atInstance = hasPrimitive && !isTriangle(primitive);
    if (t.atInstance) return;

    t.primitives.bits = later;
    if (hasPrimitive) testTriangle(t, query, index, primitive);
    putOnStack(t.depth, rest);  // always stored and only sometimes kept, which is cheaper than a branch for each lane
    t.depth += int(hasNode && hasNodes(rest));
    if (hasNode) testNode(node, t.ray, octant, t.hit.distance, t.nodes, t.primitives);
}

// Without meshes the tree fits in the cache, and a ray meets several primitives for each node. So a step is one node
// and all that it holds.
void stepAmongShapes(inout Traversal t, Query query) {
    uint octant = octantOf(t.ray);
    BvhNode node = loadBvhNode(nodeTable, takeNearestNode(t.nodes, octant));
    putOnStack(t.depth, t.nodes);
    t.depth += int(hasNodes(t.nodes));
    testNode(node, t.ray, octant, t.hit.distance, t.nodes, t.primitives);
    do {
        bool hasPrimitive = t.primitives.bits != 0u;
        uint index = hasPrimitive ? nextPrimitive(t) : 0u;
        t.primitives.bits &= t.primitives.bits - 1u;
        Primitive primitive = loadPrimitive(primitiveTable, index);
        vec2 weights = vec2(0.0);
        bool isFront;
        float distance =
            HAS(FEATURE_SPHERES) && !isTriangle(primitive)
                ? intersectSphere(transformRay(objectFromWorldOf(primitive), query.ray), nearOf(query, true), isFront)
                : intersectTriangle(t.ray, cornersOf(primitive), weights, isFront);
        offerHit(t.hit, query, Hit(hasPrimitive ? distance : 0.0, index - scene.firstInstance, index, weights),
                 primitive, isFront);
    } while (t.primitives.bits != 0u);
}

void stepAmongNodes(inout Traversal t, Query query) {
    TAKES_WHOLE_NODES ? stepAmongShapes(t, query) : stepAmongMeshes(t, query);
}
#endif

// Returns whether more of the common work follows.
bool stepInTree(inout Traversal t, Query query) {
    stepAmongNodes(t, query);
    if (VISITS_INSTANCES && t.atInstance) return false;
    if (!hasNodes(t.nodes) && t.depth > t.outerDepth) t.nodes = stackAt(--t.depth);
    return !isIdle(t) && !isAnswered(t, query);
}

// Tests a sphere or enters a mesh. Returns the ray to go on with.
Ray visitInstance(inout Traversal t, Query query) {
    uint index = nextPrimitive(t);
    t.primitives.bits &= t.primitives.bits - 1u;
    t.atInstance = false;
    Primitive primitive = loadPrimitive(primitiveTable, index);
    Instance instance = instanceAt(index - scene.firstInstance);
    Ray local = transformRay(objectFromWorldOf(primitive), query.ray);
    if (!HAS(FEATURE_MESHES) || (HAS(FEATURE_SPHERES) && instance.shape == SHAPE_SPHERE)) {
        bool isFront;
        float distance = intersectSphere(local, nearOf(query, true), isFront);
        offerHit(t.hit, query, Hit(distance, index - scene.firstInstance, index, vec2(0.0)), primitive, isFront);
        return query.ray;
    }
    t.mesh = index - scene.firstInstance;
    t.outerNodes = t.nodes;
    t.outerPrimitives = t.primitives;
    t.outerDepth = t.depth;
    t.nodes = rootGroup(instance.root);
    t.primitives = NO_GROUP;
    return local;
}

// The rarer work, where stepInTree has stopped: into or out of an instance, or the end. Returns the ray to go on
// with, for the caller to prepare.
Ray changeLevel(inout Traversal t, Query query) {
    Ray ray = query.ray;
    if (VISITS_INSTANCES && t.atInstance) {
        ray = visitInstance(t, query);
    } else if (isInMesh(t)) {
        t.mesh = NONE;
        t.nodes = t.outerNodes;
        t.primitives = t.outerPrimitives;
        t.outerDepth = 0;
    }
    t.done = isIdle(t) || isAnswered(t, query);
    return ray;
}

void stepTraversal(inout Traversal t, Query query) {
    if (!stepInTree(t, query)) t.ray = prepare(changeLevel(t, query));
}

int activeLanes() {
#if HAS_BALLOT
    ivec2 counts = bitCount(unpackUint2x32(ballotARB(true)));
    return counts.x + counts.y;
#else
    return 1;
#endif
}

// The common work, until this lane is to change course or enough others are: they do that together.
// Returns whether more of it follows.
bool advanceInTree(inout Traversal t, Query query) {
    int fewest = activeLanes() * 5 / 8;
    bool goesOn;
    do {
        goesOn = stepInTree(t, query);
    } while (goesOn && !TAKES_WHOLE_NODES && activeLanes() > fewest);
    return goesOn;
}

// A query traced on the spot, without the planes.
Hit hitInTree(Query query) {
    Traversal t;
    for (beginTraversal(t, query); !t.done;) {
        if (!advanceInTree(t, query)) t.ray = prepare(changeLevel(t, query));
    }
    return t.hit;
}

Hit hitOf(Query query) {
    return withPlanes(query, hitInTree(query));
}
