// The stage that finds where the path's ray ends: at a hit, or in the sky.
#include "transport/state.glsl"

Query rayQuery(Path path) {
    return Query(path.ray, FAR, path.bounces == 0u ? RAY_CAMERA : RAY_BOUNCE, path.salt);
}

// `inTree` answers rayQuery.
void intersect(inout Path path, Hit inTree) {
    path.hit = withPlanes(rayQuery(path), inTree);
    path.next = STAGE_SHADE;
}
