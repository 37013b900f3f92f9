// Tells the host what some rays hit first: its own rays, or those through the middles of a run of pixels.
#include "geometry/first_hit.glsl"
#include "transport/camera.glsl"

layout(local_size_x = 8, local_size_y = GROUP_ROWS) in;
layout(std430) restrict buffer Probes {
    Probe probes[];
};
uniform uint count;
uniform uint firstPixel;  // counted row by row; NONE for the host's own rays

void main() {
    uint index = gl_WorkGroupID.x * 8u * uint(GROUP_ROWS) + gl_LocalInvocationIndex;
    if (index >= count) return;
    Probe probe = probes[index];
    Ray ray = Ray(probe.origin, probe.direction);
    uint pixel = firstPixel + index;
    if (firstPixel != NONE) ray = cameraRay(uvec2(pixel % frame.size.x, pixel / frame.size.x), vec2(0.0), vec2(0.0));
    FirstHit first = firstHitOf(ray, firstPixel != NONE ? depthAlong(ray.direction) : 1.0);
    probe.origin = ray.origin;
    probe.direction = ray.direction;
    probe.instance = first.hit.instance;
    if (first.hit.instance != NONE) {
        Surface s = first.surface;
        probe.depth = first.identity.y;
        probe.position = s.position;
        Primitive primitive = loadPrimitive(primitiveTable, first.hit.primitive);
        probe.triangle = primitive.a.w;
        probe.normal = s.smoothNormal;
        probe.material = s.materialIndex;
        probe.weights = first.hit.weights;
    }
    probes[index] = probe;
}
