// Shadow catchers: their settings, and the reflection of the scene's objects in them. The path tracer computes the
// reflection's radiance. kernels/matte.comp traces the same ray to compute how much of the background it covers.
#include "transport/state.glsl"

ObjectDetails catcherAt(Hit hit) {
    Instance instance = instanceAt(hit.instance);
    if (instance.details != NONE) return detailsOf(instance);
    return ObjectDetails(vec4(0.0), vec4(0.0), vec4(0.0), 0.0, 0u, 0u, 0u, 1.0, 0.0, 0.0, FAR);
}

bool isCatcher(Hit hit) {
    return hit.instance != NONE && (instanceAt(hit.instance).flags & INSTANCE_CATCHER) != 0u;
}

float fadedAt(float distance, float fade) {
    return square(1.0 - square(saturate(distance / fade)));
}

float shadowStrengthAt(ObjectDetails catcher, vec3 position) {
    float distance = length(position - clamp(position, scene.subjectLow, scene.subjectHigh));
    return catcher.shadowStrength * fadedAt(distance, catcher.fade);
}

// Continues the path along a glossy reflection off the catcher. The path is unchanged if the catcher does not reflect.
void mirrorInCatcher(inout Path path, Surface s) {
    ObjectDetails catcher = catcherAt(path.hit);
    if (!HAS(FEATURE_CATCHER_REFLECTION) || catcher.reflection == 0.0) return;
    vec3 wo = -path.ray.direction * s.shading;
    vec3 wi = reflect(-wo, sampleVisibleNormal(draw(path, FOR_CATCHER), wo, vec2(square(catcher.roughness))));
    vec3 direction = normalize(s.shading * vec3(wi.xy, abs(wi.z)));
    sendAlong(path, Ray(s.position + s.clearance * s.normal, direction));
    path.throughput *= catcher.reflection;
    path.fade = catcher.fade;
    path.flags |= PATH_MIRRORED;
}

// The weight of the hit found by a ray from mirrorInCatcher. It fades with distance, and is 0 for the sky and for
// catchers.
float mirroredShare(Path path) {
    return path.hit.instance == NONE || isCatcher(path.hit) ? 0.0 : fadedAt(path.hit.distance, path.fade);
}
