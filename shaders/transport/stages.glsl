// Includes all the stages, and defines their order for schedules in which one invocation takes a path through all of
// them.
#include "transport/finish.glsl"
#include "transport/intersect.glsl"
#include "transport/shade.glsl"
#include "transport/start.glsl"

// Runs the stages that come before shading, as far as is possible without tracing more rays. `ofShadow` and `ofRay` are
// the BVH's results for the path's shadowQuery and rayQuery.
void followRays(inout Path path, Hit ofShadow, Hit ofRay) {
    if (!KEEPS_HITS) path.hit = MISS;
    if (path.next == STAGE_INTERSECT) intersect(path, ofRay);
    if (hasShadow(path)) shadow(path, ofShadow);
    if (HAS(FEATURE_SCATTERING) && path.next == STAGE_MEDIUM && !hasShadow(path)) crossMedium(path);
}

bool isToBeShaded(Path path) {
    return path.next == STAGE_SHADE && !(KEEPS_HITS && hasShadow(path));
}

bool isFinished(Path path) {
    return path.next == STAGE_FINISH && !hasShadow(path);
}
