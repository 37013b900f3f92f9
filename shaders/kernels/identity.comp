// Renders what a pinhole ray through the middle of each pixel hits first.
#include "geometry/first_hit.glsl"
#include "transport/layer_kernel.glsl"

void main() {
    uvec2 pixel;
    if (!findOwnPixel(pixel)) return;
    Ray ray = cameraRay(pixel, vec2(0.0), vec2(0.0));
    FirstHit first = firstHitOf(ray, depthAlong(ray.direction));
    imageStore(layers, ivec3(pixel, LAYER_IDENTITY), first.identity);
    imageStore(layers, ivec3(pixel, LAYER_FACING), first.facing);
}
