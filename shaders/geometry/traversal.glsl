// Traverses the two-level BVH: a top level of instances, and a tree for each mesh. Traversal advances in steps and can
// be paused, so that lanes whose rays have finished need not wait for the slowest one. The Query is not part of the
// state; the caller passes it to every step.
#include "geometry/query.glsl"
#include "geometry/stack.glsl"

struct Traversal {
    bool done;
    Hit hit;  // The nearest hit so far. Until there is one, its distance is the query's reach.

    PreparedRay ray;  // The ray in the space of the tree being traversed.
    Group nodes;
    Group primitives;
    bool atInstance;   // The next primitive is a sphere or a mesh instance, not a triangle.
    int depth;         // The number of entries on the stack.
    uint mesh;         // The mesh instance being traversed, or NONE at the top level.
    Group outerNodes;  // The top-level state to resume from after leaving the mesh.
    Group outerPrimitives;
    int outerDepth;
};

// Whether one step tests a node together with all of its primitives; see stepAmongShapes.
const bool TAKES_WHOLE_NODES = FOR_SOFTWARE != 0 && !HAS(FEATURE_MESHES);
const bool VISITS_INSTANCES = HAS(FEATURE_MESHES) || (HAS(FEATURE_SPHERES) && !TAKES_WHOLE_NODES);

// Restarts the traversal at the root. The caller must set t.ray.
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

// stepAmongNodes is the body of the inner loop. It tests one pending triangle and then, if no primitives remain
// pending, one node. If the next primitive is not a triangle, it sets atInstance and returns.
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
// For software drivers, the primitive and the node are both fetched first, so that the CPU overlaps the two cache
// misses. A lane that does not need one of them fetches entry 0 instead.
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
    // Always storing, and advancing the depth only if needed, is cheaper than a divergent branch.
    putOnStack(t.depth, rest);
    t.depth += int(hasNode && hasNodes(rest));
    if (hasNode) testNode(node, t.ray, octant, t.hit.distance, t.nodes, t.primitives);
}

// Without meshes the BVH fits in the cache, and a ray tests several primitives for each node that it visits. One step
// therefore tests a node and all the primitives in it whose boxes the ray hits.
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

// Takes one step within the current tree. Returns true if another can follow, and false if changeLevel is needed.
bool stepInTree(inout Traversal t, Query query) {
    stepAmongNodes(t, query);
    if (VISITS_INSTANCES && t.atInstance) return false;
    if (!hasNodes(t.nodes) && t.depth > t.outerDepth) t.nodes = stackAt(--t.depth);
    return !isIdle(t) && !isAnswered(t, query);
}

// Tests a sphere, or enters a mesh's tree. Returns the ray in the space where traversal continues.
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

// Handles the less frequent cases at which stepInTree stops: visiting an instance, leaving a mesh, or finishing.
// Returns the ray to continue with, which the caller must prepare.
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

// Repeats stepInTree until this lane needs changeLevel, or until enough other lanes do that it pays to let them run it
// together. Returns false if this lane needs changeLevel.
bool advanceInTree(inout Traversal t, Query query) {
    int fewest = activeLanes() * 5 / 8;
    bool goesOn;
    do {
        goesOn = stepInTree(t, query);
    } while (goesOn && !TAKES_WHOLE_NODES && activeLanes() > fewest);
    return goesOn;
}

// Traces a query to completion without pausing. Infinite planes are not included.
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
