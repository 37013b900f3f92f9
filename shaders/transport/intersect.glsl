// The intersect stage, which records where the path's ray ends, at a surface or in the sky, and chooses the next stage.
#include "transport/gather.glsl"

Query rayQuery(Path path) {
    // A free flight that ends just beyond a back face must still find it.
    float reach = HAS(FEATURE_SCATTERING) ? min(path.reach + 2.0 * backFaceShift(path.ray, path.reach), FAR) : FAR;
    return Query(path.ray, reach, isFromCamera(path) ? RAY_CAMERA : RAY_BOUNCE, path.salt, path.near);
}

// Returns the next area light whose box the ray meets, from node `next` on, or NONE.
uint nextAreaLight(inout uint next, Ray ray, float reach) {
    vec3 inverse = 1.0 / mix(ray.direction, vec3(1e-20), equal(ray.direction, vec3(0.0)));
    while (next < scene.areaBoxCount) {
        AreaBox box = loadAreaBox(lightTable, scene.firstAreaBox + next++);
        if (box.light != NONE) return box.light;
        mat2x3 slabs = mat2x3((box.low - ray.origin) * inverse, (box.high - ray.origin) * inverse);
        if (max(maxOf(min(slabs[0], slabs[1])), 0.0) > 1.001 * min(minOf(max(slabs[0], slabs[1])), reach))
            next = box.end;
    }
    return NONE;
}

// Area lights cast no shadows, so they are not in the BVH. A ray adds the emission of each one that it passes through
// before its hit. A camera ray ends at the nearest visible one, which hides what is behind it, so it first goes
// through them all to find that one.
void gatherAreaLights(inout Path path) {
    bool isSeeking = isFromCamera(path);
    for (uint next = 0u;;) {
        uint index = nextAreaLight(next, path.ray, path.hit.distance);
        if (index == NONE) {
            if (!isSeeking || !isAtAreaLight(path)) return;
            isSeeking = false;
            next = 0u;
            continue;
        }
        Light light = lightAt(index);
        float distance = intersectAreaLight(light, path.ray);
        bool isOnTheWay = distance > beginningOf(path) && distance <= path.hit.distance * (1.0 + SAME_PLACE);
        if (!isOnTheWay || (isFromCamera(path) && (light.flags & LIGHT_INVISIBLE) != 0u)) continue;
        if (isSeeking) {
            path.hit.distance = min(path.hit.distance, distance);
            path.flags |= PATH_AT_AREA_LIGHT;
            continue;
        }
        vec3 radiance = areaLightRadiance(light, path.ray.origin + distance * path.ray.direction);
        if (HAS_INTERIORS)
            radiance *= transmittanceInside(path.interior, path.ray.origin, distance - beginningOf(path));
        float pdf = path.pdf > 0.0 || HAS(FEATURE_CAUSTICS)
                        ? areaLightPdf(light, path.ray.direction, distance) * localChance(path.previous, light.trail)
                        : 0.0;
        gather(path, Arrival(radiance, pdf, light.flags, distance));
    }
}

// `inTree` is the result of tracing rayQuery(path) through the BVH.
void intersect(inout Path path, Hit inTree) {
    path.hit = withPlanes(rayQuery(path), inTree);
    bool isInside = path.interior.x != 0u || is(path, PATH_IN_SUBSURFACE);
    if (HAS(FEATURE_AREA_LIGHTS) && !IS_PHOTON && !is(path, PATH_IN_SUBSURFACE | PATH_MIRRORED)) gatherAreaLights(path);
    path.next = HAS(FEATURE_SCATTERING) && isInside ? STAGE_MEDIUM : stageAtHit(path);
}
