// What lies at the middle of each pixel, through a pinhole: its owner's number from 1 (0 for nothing), its depth along
// the view axis, its mesh's own material, and the steps that the traversal took.
#include "transport/side_pass.glsl"

void main() {
    uvec2 pixel;
    if (!findOwnPixel(pixel)) return;
    Query query =
        Query(cameraRay(pixel, vec2(0.0), vec2(0.0)), FAR, RAY_CLEAR_SIGHTED, zOrder(frame.origin + pixel), 0.0);
    Traversal t;
    float steps = 0.0;
    for (beginTraversal(t, query); !t.done; ++steps) stepTraversal(t, query);
    t.hit = withPlanes(query, t.hit);
    vec3 found = vec3(0.0, FAR, 0.0);
    if (t.hit.instance != NONE) {
        found.x = float(instanceAt(t.hit.instance).flags >> INSTANCE_OWNER_SHIFT) + 1.0;
        found.y = t.hit.distance * dot(query.ray.direction, frame.forward);
        found.z = t.hit.primitive < scene.firstInstance ? loadPrimitive(primitiveTable, t.hit.primitive).b.w : 0u;
    }
    imageStore(firstLayer, ivec2(pixel), vec4(found, steps));
}
