// For amodal masks: finds the lowest owner after a given one that a ray meets anywhere, hidden or not. It looks at all
// of the ray's hits, because stepping from one to the next would miss a surface that lies flat on another.
#include "geometry/traversal.glsl"

layout(local_size_x = 8, local_size_y = GROUP_ROWS) in;
layout(std430) restrict buffer Probes {
    Probe probes[];
};
uniform uint count;

void offerOwner(inout uint lowest, uint instance, uint after) {
    uint owner = (instanceAt(instance).flags >> INSTANCE_OWNER_SHIFT) + 1u;
    if (owner > after) lowest = min(lowest, owner);
}

void main() {
    uint index = gl_WorkGroupID.x * 8u * uint(GROUP_ROWS) + gl_LocalInvocationIndex;
    if (index >= count) return;
    Probe probe = probes[index];
    Query query = Query(Ray(probe.origin, probe.direction), FAR, RAY_CAMERA_SKIPS_MEDIA, BY_THRESHOLD, 0.0);
    uint lowest = NONE;
    Traversal t;
    for (beginTraversal(t, query); !t.done; t.hit = MISS) {
        stepTraversal(t, query);
        if (t.hit.instance != NONE) offerOwner(lowest, t.hit.instance, probe.owner);
    }
    for (uint i = 0u; HAS(FEATURE_PLANES) && i < scene.planeCount; ++i) {
        Hit hit = withPlane(query, MISS, scene.firstPlane + i);
        if (hit.instance != NONE) offerOwner(lowest, hit.instance, probe.owner);
    }
    probes[index].owner = lowest;
}
