// The intersect stage, which records where the path's ray ends, at a surface or in the sky, and chooses the next stage.
#include "transport/gather.glsl"

Query rayQuery(Path path) {
    // A free flight that ends just beyond a back face must still find it.
    float reach = HAS(FEATURE_SCATTERING) ? min(path.reach + 2.0 * backFaceShift(path.ray, path.reach), FAR) : FAR;
    return Query(path.ray, reach, isFromCamera(path) ? RAY_CAMERA : RAY_BOUNCE, path.salt, path.near);
}

// Area lights cast no shadows, so they are not in the BVH. A ray adds the emission of each one that it passes through
// before its hit. A camera ray ends at the nearest visible one, which hides what is behind it.
void gatherAreaLights(inout Path path) {
    vec3 seen = vec3(0.0);
    for (uint i = scene.distantCount; i < scene.distantCount + scene.areaLightCount; ++i) {
        Light light = lightAt(i);
        float distance = intersectAreaLight(light, path.ray);
        bool isOnTheWay = distance > beginningOf(path) && distance <= path.hit.distance * (1.0 + SAME_PLACE);
        if (!isOnTheWay || (isFromCamera(path) && (light.flags & LIGHT_INVISIBLE) != 0u)) continue;
        vec3 kept = HAS_INTERIORS ? transmittanceInside(path.interior, path.ray.origin, distance - beginningOf(path))
                                  : vec3(1.0);
        if (isFromCamera(path)) {
            // A light replaces those behind it, but lights in the same place add up.
            bool isNearer = distance * (1.0 + SAME_PLACE) < path.hit.distance;
            seen = (isNearer ? vec3(0.0) : seen) + light.emission * kept;
            path.hit.distance = distance;
            path.flags |= PATH_AT_AREA_LIGHT;
        } else {
            float pdf = areaLightPdf(light, path.ray.direction, distance) * localChance(path.previous, light.trail);
            gather(path, Arrival(light.emission * kept, pdf));
        }
    }
    if (isAtAreaLight(path)) gather(path, Arrival(seen, 0.0));
}

// `inTree` is the result of tracing rayQuery(path) through the BVH.
void intersect(inout Path path, Hit inTree) {
    path.hit = withPlanes(rayQuery(path), inTree);
    bool isInside = path.interior.x != 0u || is(path, PATH_IN_SUBSURFACE);
    if (HAS(FEATURE_AREA_LIGHTS) && !IS_PHOTON && !is(path, PATH_IN_SUBSURFACE | PATH_MIRRORED)) gatherAreaLights(path);
    path.next = HAS(FEATURE_SCATTERING) && isInside ? STAGE_MEDIUM : stageAtHit(path);
}
