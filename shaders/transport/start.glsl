// The first stage: from a pixel and the number of its sample to a camera ray.
#include "transport/camera.glsl"
#include "transport/state.glsl"

Path start(uvec2 pixel, uint pass) {
    const vec3 zero = vec3(0.0);
    Path path = Path(Sample(pixel, zOrder(frame.origin + pixel), pass), STAGE_INTERSECT, 0u, 0u, 0u, NO_SHADOW.ray,
                     MISS, NO_SHADOW, vec3(1.0), 0.0, Receiver(frame.eye, zero), zero, zero, 0.0,
                     Lessons(NO_LESSON, NO_LESSON, NO_LESSON, 0.0), mat3(0.0));
    path.ray = cameraRay(pixel, samplePixelOffset(draw(path, FOR_PIXEL)), sampleLens(draw(path, FOR_LENS)));
    path.salt = drawNoise(path);
    return path;
}
