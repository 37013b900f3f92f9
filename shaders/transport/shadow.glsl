// The shadow stage, which finds how much of a light sample reaches the path. It runs again for each null surface that
// the shadow ray passes through.
#include "transport/gather.glsl"
#include "transport/guiding.glsl"

// Builds the shadow ray to a light sample. `light` is its contribution if nothing blocks it. For a sample that is not
// at infinity, the direction is not normalized, and the ray ends at distance 1.
Shadow shadowToward(vec3 origin, LightSample target, vec3 light, uvec4 interior, uint order) {
    return Shadow(Ray(origin, target.isDistant ? target.direction : target.end - origin), light,
                  target.isDistant ? FAR : 1.0, interior, 0.0, order, groupOf(target.flags));
}

Query shadowQuery(Path path) {
    return Query(path.shadow.ray, path.shadow.reach, RAY_SHADOW, path.salt, path.shadow.near);
}

// Returns the transmittance of the segment up to `hit`, including the surface there, and advances the shadow ray past
// that surface.
vec3 transmittance(inout Shadow shadow, Hit hit) {
    bool isMiss = hit.instance == NONE;
    if (!HAS_INTERIORS && !HAS_NULL_SURFACES) return vec3(isMiss);
    float scale = length(shadow.ray.direction);
    float end = hit.distance - (HAS(FEATURE_SCATTERING) ? backFaceShift(shadow.ray, hit.distance) : 0.0);
    float span = hit.distance < FAR ? max(end - shadow.near, 0.0) * scale : FAR;
    vec3 share = HAS_INTERIORS ? transmittanceInside(shadow.interior, shadow.ray.origin, span) : vec3(1.0);
    if (isMiss || !HAS_NULL_SURFACES) return share * float(isMiss);

    Ray ray = Ray(shadow.ray.origin, shadow.ray.direction / scale);
    shadow.near = hit.distance;
    hit.distance *= scale;
    Surface s = surfaceAt(ray, hit);
    Crossing crossing = crossingAt(shadow.interior, s);
    shadow.interior = crossing.after;
    if (crossing.isNullSurface) return share;
    if (!HAS(FEATURE_CLEAR_SHEETS) || s.material.type != MATERIAL_PBR) return vec3(0.0);
    return share * bsdfAt(s, -ray.direction).pbr.clear;
}

// `inTree` is the result of tracing shadowQuery(path) through the BVH.
void shadow(inout Path path, Hit inTree) {
    Hit hit = withPlanes(shadowQuery(path), inTree);
    path.shadow.light *= transmittance(path.shadow, hit);
    if (HAS_NULL_SURFACES && hit.instance != NONE && maxOf(path.shadow.light) > 0.0) return;
    path.shadow.reach = 0.0;
    if (IS_PHOTON) {
        path.throughput *= path.shadow.light;
        if (path.throughput == vec3(0.0)) path.next = STAGE_FINISH;
    } else {
        noteShadow(path, path.shadow.light);
        addLight(path, path.shadow.light, path.shadow.order, path.shadow.group);
    }
}
