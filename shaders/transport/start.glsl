// The start stage, which creates a path. A camera path begins with a ray for its pixel and sample index, and a photon
// begins at its first hit on a caster.
#include "light/casters.glsl"
#include "transport/camera.glsl"
#include "transport/shadow.glsl"
#include "transport/zero_path.glsl"

Path emptyPath(Sample of) {
    Path path = ZERO_PATH;
    path.of = of;
    path.next = STAGE_FINISH;
    path.reach = FAR;
    path.ray = NO_SHADOW.ray;
    path.hit = MISS;
    path.shadow = NO_SHADOW;
    path.throughput = vec3(1.0);
    path.previous.position = frame.eye;
    return path;
}

Path startAtCamera(uvec2 pixel, uint pass) {
    Path path = emptyPath(Sample(pixel, zOrder(frame.origin + pixel), pass));
    sendAlong(path, cameraRay(pixel, samplePixelOffset(draw(path, FOR_PIXEL)), sampleLens(draw(path, FOR_LENS))));
    path.salt = drawNoise(path);
    path.interior = frame.eyeInterior;
    clearGroupSums(pixel);
    return path;
}

// Samples a point on a caster, and then a light for that point, as in next-event estimation. The shadow ray then
// determines how much of the light reaches the point. A photon's throughput is its flux.
Path startPhoton(uint number) {
    Path path = emptyPath(Sample(uvec2(number, 0u), number, 0u));
    CasterPoint point = sampleCasters(draw(path, FOR_PIXEL));
    LightSample light = sampleLights(Receiver(point.position, vec3(0.0)), draw(path, FOR_LIGHT), drawNoise(path));
    float share = photonShare(light, point.position);
    if (HAS(FEATURE_LIGHT_GROUPS))
        share *= groupOf(light.flags) == groupOfPhotons() ? float(max(scene.lightGroups, 1u)) : 0.0;
    if (!(point.pdf > 0.0 && light.pdf > 0.0 && share > 0.0 && shinesOn(light.flags, unlitByAt(point.hit))))
        return path;

    path.ray = Ray(point.position, -light.direction);
    path.hit = point.hit;
    path.salt = drawNoise(path);
    Surface s = surfaceAt(path.ray, path.hit);
    if (!castsCaustics(path, s)) return path;
    path.interior = crossingAt(uvec4(point.surrounding, 0u, 0u, 0u), s).before;
    path.throughput = light.radiance * (share * coverageOf(s.material) * dot(light.direction, s.normal) /
                                        (light.pdf * point.pdf * float(frame.photons)));
    path.shadow = shadowToward(s.position + s.clearance * s.normal, light, vec3(1.0), path.interior, 0u);
    path.next = STAGE_SHADE;
    return path;
}

Path start(uvec2 pixel, uint pass) {
    return IS_PHOTON ? startPhoton(pixel.x) : startAtCamera(pixel, pass);
}
