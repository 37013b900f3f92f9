// The stage that finds how much of a sampled light arrives.
#include "transport/gather.glsl"
#include "transport/guiding.glsl"

// The shadow ray from a surface to a sample of a light, which is to add `light`.
Shadow shadowToward(Surface s, LightSample target, vec3 light) {
    vec3 origin = rayOrigin(s, target.direction);
    return Shadow(Ray(origin, target.isDistant ? target.direction : target.end - origin), light,
                  target.isDistant ? FAR : 1.0);
}

Query shadowQuery(Path path) {
    return Query(path.shadow.ray, path.shadow.reach, RAY_SHADOW, path.salt);
}

// The share of the light that gets through. `inTree` answers shadowQuery.
vec3 transmittance(Path path, Hit inTree) {
    return vec3(withPlanes(shadowQuery(path), inTree).instance == NONE);
}

void shadow(inout Path path, Hit inTree) {
    vec3 light = path.shadow.light * transmittance(path, inTree);
    noteShadow(path, light);
    addLight(path, light, path.bounces + uint(path.next != STAGE_INTERSECT));
    path.shadow.reach = 0.0;
}
