// Describes what a camera ray hits first, for picking, outlines and masks.
#include "geometry/surface.glsl"
#include "geometry/traversal.glsl"

struct FirstHit {
    // The owner's number from 1 (0 for nothing), the depth along the view axis, the part's number from 1, and the
    // number of steps that the traversal took.
    vec4 identity;
    vec4 facing;  // The normal, turned towards the camera, and the index of the mesh's own material.
    Hit hit;
    Surface surface;  // Undefined if nothing was hit.
};

// `cosine` turns a distance along the ray into a depth.
FirstHit firstHitOf(Ray ray, float cosine) {
    Query query = Query(ray, FAR, RAY_CAMERA_SKIPS_MEDIA, BY_THRESHOLD, 0.0);
    Traversal t;
    float steps = 0.0;
    for (beginTraversal(t, query); !t.done; ++steps) stepTraversal(t, query);
    Hit hit = withPlanes(query, t.hit);
    FirstHit first;
    first.hit = hit;
    first.identity = vec4(0.0, FAR, 0.0, steps);
    first.facing = vec4(0.0);
    if (hit.instance == NONE) return first;

    Instance instance = instanceAt(hit.instance);
    first.surface = surfaceAt(ray, hit);
    first.identity.xyz =
        vec3(float(instance.flags >> INSTANCE_OWNER_SHIFT) + 1.0, hit.distance * cosine, instance.part + 1u);
    first.facing.xyz = first.surface.coatNormal;
    first.facing.w = hit.primitive < scene.firstInstance ? loadPrimitive(primitiveTable, hit.primitive).b.w : 0u;
    return first;
}
