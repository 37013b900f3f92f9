// Renders what a pinhole ray through the middle of each pixel hits first, for picking, outlines and masks.
// The identity layer holds the owner's number from 1 (0 for nothing), the depth along the view axis, the part's number
// from 1, and the number of steps that the traversal took. The facing layer holds the normal, turned towards the
// camera, and the index of the mesh's own material.
#include "transport/layer_kernel.glsl"

void main() {
    uvec2 pixel;
    if (!findOwnPixel(pixel)) return;
    Query query =
        Query(cameraRay(pixel, vec2(0.0), vec2(0.0)), FAR, RAY_CAMERA_SKIPS_MEDIA, zOrder(frame.origin + pixel), 0.0);
    Traversal t;
    float steps = 0.0;
    for (beginTraversal(t, query); !t.done; ++steps) stepTraversal(t, query);
    t.hit = withPlanes(query, t.hit);
    vec3 found = vec3(0.0, FAR, 0.0);
    vec4 facing = vec4(0.0);
    if (t.hit.instance != NONE) {
        Instance instance = instanceAt(t.hit.instance);
        found = vec3(float(instance.flags >> INSTANCE_OWNER_SHIFT) + 1.0,
                     t.hit.distance * dot(query.ray.direction, frame.forward), instance.part + 1u);
        facing.xyz = surfaceAt(query.ray, t.hit).coatNormal;
        facing.w = t.hit.primitive < scene.firstInstance ? loadPrimitive(primitiveTable, t.hit.primitive).b.w : 0u;
    }
    imageStore(layers, ivec3(pixel, LAYER_IDENTITY), vec4(found, steps));
    imageStore(layers, ivec3(pixel, LAYER_FACING), facing);
}
