// The stage that finds where the path's ray ends: at a hit, or in the sky.
#include "transport/state.glsl"

Query rayQuery(Path path) {
    bool isFromCamera = !IS_PHOTON && path.bounces == 0u && showsBackground(path);
    return Query(path.ray, HAS(FEATURE_SCATTERING) ? path.reach : FAR, isFromCamera ? RAY_CAMERA : RAY_BOUNCE,
                 path.salt, path.near);
}

// `inTree` answers rayQuery.
void intersect(inout Path path, Hit inTree) {
    path.hit = withPlanes(rayQuery(path), inTree);
    bool isInside = path.interior.x != 0u || is(path, PATH_BENEATH);
    path.next = HAS(FEATURE_SCATTERING) && isInside ? STAGE_MEDIUM : STAGE_SHADE;
}
