// Finds what lies under one point of the picture.
#include "geometry/traversal.glsl"
#include "transport/camera.glsl"

layout(local_size_x = 1) in;
layout(location = 0) uniform vec2 position;  // from (0, 0) at the top left to (1, 1)
layout(std430, binding = STORAGE_RESULTS) writeonly buffer Result {
    uint instance;
    uint meshMaterial;
    float depth;
};

void main() {
    Ray ray = cameraRay(position * vec2(frame.size), vec2(0.0));
    Traversal t;
    beginTraversal(t, Query(ray, 0.0, ray, FAR, true, 0u));
    finishTraversal(t);
    instance = t.hit.instance;
    meshMaterial = t.hit.primitive < scene.firstInstance ? loadPrimitive(primitiveTable, t.hit.primitive).b.w : 0u;
    depth = t.hit.distance * dot(ray.direction, frame.forward);
}
