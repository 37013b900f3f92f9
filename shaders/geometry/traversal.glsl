// Traverses the two-level BVH: a top level of instances, and a tree for each mesh. Traversal advances in steps and can
// be paused, so that lanes whose rays have finished need not wait for the slowest one. The Query is not part of the
// state; the caller passes it to every step.
//
// The inner loop only tests boxes and triangles. All that is rarer and dearer, such as entering a mesh or looking up a
// cut-out's texture, waits outside it until several lanes can do that together.
#include "geometry/query.glsl"
#include "geometry/stack.glsl"

struct Traversal {
    bool done;
    Hit hit;  // The nearest hit so far. Until there is one, its distance is the query's reach.

    PreparedRay ray;  // The ray in the space of the tree being traversed.
    Group nodes;
    Group primitives;
    bool atVisit;      // The next primitive is a sphere, a mesh instance, or a triangle that the ray may ignore.
    bool isBlocked;    // A shadow ray has met something opaque.
    uvec2 materials;   // The filteredMaterials and clearMaterials of the tree being traversed.
    int depth;         // The number of entries on the stack.
    uint mesh;         // The mesh instance being traversed, or NONE at the top level.
    Group outerNodes;  // The top-level state to resume from after leaving the mesh.
    Group outerPrimitives;
    int outerDepth;
};

// Whether one step tests a node together with all of its primitives; see stepAmongShapes.
const bool TAKES_WHOLE_NODES = FOR_SOFTWARE != 0 && !HAS(FEATURE_MESHES);
const bool HAS_VISITS = HAS(FEATURE_MESHES) || ((HAS(FEATURE_SPHERES) || HAS_FILTERS) && !TAKES_WHOLE_NODES);

// Restarts the traversal at the root. The caller must set t.ray.
void returnToRoot(inout Traversal t, float reach) {
    t.done = false;
    t.hit = MISS;
    t.hit.distance = reach;
    t.nodes = rootGroup(scene.root);
    t.primitives = NO_GROUP;
    t.atVisit = t.isBlocked = false;
    t.materials = scene.looseMaterials;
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
    return query.kind == RAY_SHADOW && (HAS_NULL_SURFACES ? t.isBlocked : t.hit.instance != NONE);
}

Hit triangleHit(Traversal t, uint index, Primitive triangle, out bool isFront) {
    vec2 weights;
    float distance = intersectTriangle(t.ray, cornersOf(triangle), weights, isFront);
    return Hit(distance, isInMesh(t) ? t.mesh : index - scene.firstInstance, index, weights);
}

// Tests the next primitive. Returns false if that needs a visit.
bool testPrimitive(inout Traversal t, Query query, uint index, Primitive primitive) {
    bool isFront;
    Hit offer = triangleHit(t, index, primitive, isFront);
    if (HAS_VISITS && !isTriangle(primitive)) return false;
    if (!isNearer(offer, t.hit, query, isFront)) return true;
    uvec2 isFilteredAndClear = t.materials >> (primitive.b.w & 31u) & 1u;
    bool mayBeCulled = HAS(FEATURE_CULLING) && (query.kind & RAY_CAMERA) != 0u && !isFront;
    if ((HAS_FILTERS && isFilteredAndClear.x != 0u) || mayBeCulled) return false;
    t.hit = offer;
    t.isBlocked = isFilteredAndClear.y == 0u;
    return true;
}

// stepAmongNodes is the body of the inner loop. It tests one pending triangle and then, if no primitives remain
// pending, one node. If the next primitive needs a visit, it sets atVisit and returns.
#if !FOR_SOFTWARE
void stepAmongNodes(inout Traversal t, Query query) {
    if (t.primitives.bits != 0u) {
        uint index = nextPrimitive(t);
        t.atVisit = !testPrimitive(t, query, index, loadPrimitive(primitiveTable, index));
        if (t.atVisit) return;
        t.primitives.bits &= t.primitives.bits - 1u;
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
    t.atVisit = hasPrimitive && !testPrimitive(t, query, index, primitive);
    if (t.atVisit) return;

    t.primitives.bits = later;
    // Always storing, and advancing the depth only if needed, is cheaper than a divergent branch.
    putOnStack(t.depth, rest);
    t.depth += int(hasNode && hasNodes(rest));
    if (hasNode) testNode(node, t.ray, octant, t.hit.distance, t.nodes, t.primitives);
}

// Tests the next primitive, if there is one, or both triangles of a quad.
void testShape(inout Traversal t, Query query) {
    uint bit = t.primitives.bits & -t.primitives.bits;
    uint index = bit != 0u ? nextPrimitive(t) : 0u;
    Primitive primitive = loadPrimitive(primitiveTable, index);
    bool isQuad = primitive.b.w == STARTS_QUAD;
    uvec4 fourth = loadPrimitive(primitiveTable, index + uint(isQuad)).c;
    t.primitives.bits &= ~(isQuad ? 3u * bit : bit);

    vec2 weights = vec2(0.0);
    bool isFront;
    bool isSecond = false;
    float distance =
        HAS(FEATURE_SPHERES) && !isTriangle(primitive)
            ? intersectSphere(transformRay(objectFromWorldOf(primitive), query.ray), nearOf(query, true), isFront)
            : intersectQuad(t.ray, cornersOf(primitive), uintBitsToFloat(fourth.xyz), isQuad, isSecond, weights,
                            isFront);
    if (isSecond) {
        ++index;
        primitive = Primitive(primitive.a, uvec4(primitive.c.xyz, 0u), fourth);
    }
    offerHit(t.hit, query, Hit(bit != 0u ? distance : 0.0, index - scene.firstInstance, index, weights), primitive,
             isFront);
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
        testShape(t, query);
    } while (t.primitives.bits != 0u);
}

void stepAmongNodes(inout Traversal t, Query query) {
    if (TAKES_WHOLE_NODES) {
        stepAmongShapes(t, query);
    } else {
        stepAmongMeshes(t, query);
    }
}
#endif

// Takes one step within the current tree. Returns true if another can follow, and false if changeLevel is needed.
bool stepInTree(inout Traversal t, Query query) {
    stepAmongNodes(t, query);
    if (HAS_VISITS && t.atVisit) return false;
    if (!hasNodes(t.nodes) && t.depth > t.outerDepth) t.nodes = stackAt(--t.depth);
    return !isIdle(t) && !isAnswered(t, query);
}

// What changeLevel returns if the prepared ray still holds.
const Ray SAME_RAY = Ray(vec3(0.0), vec3(0.0));

void turnTo(inout Traversal t, Ray ray) {
    if (!HAS_FILTERS || ray.direction != vec3(0.0)) t.ray = prepare(ray);
}

// Tests a sphere or a triangle that the ray may ignore, or enters a mesh's tree. Returns the ray in the space where
// traversal continues.
Ray visit(inout Traversal t, Query query) {
    uint index = nextPrimitive(t);
    t.primitives.bits &= t.primitives.bits - 1u;
    t.atVisit = false;
    Primitive primitive = loadPrimitive(primitiveTable, index);
    bool isOfTriangle = HAS_FILTERS && isTriangle(primitive);
    uint number = isOfTriangle && isInMesh(t) ? t.mesh : index - scene.firstInstance;
    Instance instance = instanceAt(number);
    Ray local = transformRay(objectFromWorldOf(primitive), query.ray);
    if (isOfTriangle || !HAS(FEATURE_MESHES) || (HAS(FEATURE_SPHERES) && instance.shape == SHAPE_SPHERE)) {
        bool isFront;
        Hit offer = Hit(0.0, number, index, vec2(0.0));
        if (isOfTriangle) {
            offer = triangleHit(t, index, primitive, isFront);
        } else if (HAS(FEATURE_SPHERES)) {
            offer.distance = intersectSphere(local, nearOf(query, true), isFront);
        }
        if (isNearer(offer, t.hit, query, isFront) && stopsRay(query, offer, primitive, isFront)) {
            t.hit = offer;
            t.isBlocked = (instance.clearMaterials >> (isOfTriangle ? primitive.b.w & 31u : 0u) & 1u) == 0u;
        }
        return isOfTriangle ? SAME_RAY : query.ray;
    }
    t.mesh = number;
    t.materials = uvec2(instance.filteredMaterials, instance.clearMaterials);
    t.outerNodes = t.nodes;
    t.outerPrimitives = t.primitives;
    t.outerDepth = t.depth;
    t.nodes = rootGroup(instance.root);
    t.primitives = NO_GROUP;
    return local;
}

// Handles the less frequent cases at which stepInTree stops: a visit, leaving a mesh, or finishing. Returns the ray to
// continue with, which the caller must pass to turnTo.
Ray changeLevel(inout Traversal t, Query query) {
    Ray ray = query.ray;
    if (HAS_VISITS && t.atVisit) {
        ray = visit(t, query);
    }
    if (isInMesh(t) && isIdle(t) && t.depth == t.outerDepth) {
        t.mesh = NONE;
        t.materials = scene.looseMaterials;
        t.nodes = t.outerNodes;
        t.primitives = t.outerPrimitives;
        t.outerDepth = 0;
        ray = query.ray;
    }
    t.done = (isIdle(t) && t.depth == 0) || isAnswered(t, query);
    return ray;
}

void changeLevelAndTurn(inout Traversal t, Query query) {
    Ray ray = changeLevel(t, query);
    turnTo(t, ray);
}

void stepTraversal(inout Traversal t, Query query) {
    if (!stepInTree(t, query)) changeLevelAndTurn(t, query);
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
        if (!advanceInTree(t, query)) changeLevelAndTurn(t, query);
    }
    return t.hit;
}

Hit hitOf(Query query) {
    return withPlanes(query, hitInTree(query));
}
