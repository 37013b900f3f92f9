// All stages, and their order for a schedule that keeps the path in one place.
#include "transport/finish.glsl"
#include "transport/intersect.glsl"
#include "transport/shade.glsl"
#include "transport/start.glsl"

// Takes the path up to its shading, or as far as it gets without new rays. The hits answer the queries that it had.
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
