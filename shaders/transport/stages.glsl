// All stages, and their order for a schedule that keeps the path in one place.
#include "transport/finish.glsl"
#include "transport/intersect.glsl"
#include "transport/shade.glsl"
#include "transport/start.glsl"

// Takes the path as far as it gets without new rays, short of the finish. The hits answer the queries that it had.
void runStages(inout Path path, Hit ofShadow, Hit ofRay) {
    if (!KEEPS_HITS) path.hit = MISS;
    if (hasShadow(path)) shadow(path, ofShadow);
    if (path.next == STAGE_INTERSECT) intersect(path, ofRay);
    if (path.next == STAGE_SHADE) shade(path);
}

bool isFinished(Path path) {
    return path.next == STAGE_FINISH && !hasShadow(path);
}
