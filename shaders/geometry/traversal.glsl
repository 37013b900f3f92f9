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
    if (!HAS(FEATURE_ALPHA | FEATURE_CULLING)) return true;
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
    t.depth = 0;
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

void visitNode(inout Traversal t) {
    uint octant = octantOf(t.ray);
    BvhNode node = loadBvhNode(nodeTable, takeNearestNode(t.nodes, octant));
    if ((t.nodes.bits & NODE_BITS) != 0u) stack[t.depth++] = t.nodes;
    testNode(node, t.ray, octant, t.reach, t.nodes, t.primitives);
}

// Returns whether it entered a mesh; `local` is then the ray in that mesh's space.
bool visitPrimitive(inout Traversal t, out Ray local) {
    uint bit = uint(findMSB(t.primitives.bits));
    t.primitives.bits ^= 1u << bit;
    uint index = t.primitives.first + bit;
    Primitive primitive = loadPrimitive(primitiveTable, index);

    bool inMesh = HAS(FEATURE_MESHES) && t.mesh != NONE;
    uint instance = inMesh ? t.mesh : index - scene.firstInstance;
    Instance header = loadInstance(instanceTable, instance);
    uint shape = HAS(FEATURE_MESHES | FEATURE_SPHERES) && !inMesh ? header.shape : SHAPE_TRIANGLE;
    local = transformRay(objectFromWorldOf(primitive), worldRay(t));
    if (HAS(FEATURE_MESHES) && shape == SHAPE_MESH) {
        t.mesh = instance;
        t.outerNodes = t.nodes;
        t.outerPrimitives = t.primitives;
        t.outerDepth = t.depth;
        t.nodes = rootGroup(header.root);
        t.primitives = NO_GROUP;
        return true;
    }

    vec2 weights = vec2(0.0);
    bool isFront;
    float distance = HAS(FEATURE_SPHERES) && shape == SHAPE_SPHERE
                         ? intersectSphere(local, isFront)
                         : intersectTriangle(t.ray, cornersOf(primitive), weights, isFront);
    if (distance > 0.0 && distance < t.reach &&
        stopsRay(t.query, t.query.fromCamera, instance, primitive, weights, isFront)) {
        t.reach = distance;
        if (t.inShadow) {
            t.blocked = true;
        } else {
            t.hit = Hit(distance, instance, index, weights);
        }
    }
    return false;
}

bool isIdle(Traversal t) {
    return ((t.nodes.bits & NODE_BITS) | t.primitives.bits) == 0u;
}

// Finds more work: on the stack, back in the top level, or on the second ray. Returns whether the ray has changed.
bool resume(inout Traversal t) {
    bool leaves = HAS(FEATURE_MESHES) && isIdle(t) && t.mesh != NONE && t.depth == t.outerDepth;
    if (leaves) {
        t.mesh = NONE;
        t.nodes = t.outerNodes;
        t.primitives = t.outerPrimitives;
    }
    if (isIdle(t) && t.depth > 0) t.nodes = stack[--t.depth];
    bool switches = t.inShadow && (t.blocked || isIdle(t));
    if (switches) {
        t.inShadow = false;
        startAtRoot(t);
    }
    t.done = t.done || isIdle(t);
    return leaves || switches;
}

// At most one node and one primitive, each from a single place in the code: lanes then have most of it in common.
void stepTraversal(inout Traversal t) {
    if (t.primitives.bits == 0u) visitNode(t);
    Ray local;
    bool enters = t.primitives.bits != 0u && visitPrimitive(t, local);
    if (resume(t) || enters) t.ray = prepare(enters ? local : worldRay(t));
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
void advanceTraversal(inout Traversal t) {
    int fewest = activeLanes() * 3 / 8;
    while (!t.done) {
        stepTraversal(t);
        if (t.done || activeLanes() <= fewest) break;
    }
}

void finishTraversal(inout Traversal t) {
    while (!t.done) stepTraversal(t);
}
