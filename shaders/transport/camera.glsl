// Generates camera rays: samples the pixel filter and the lens aperture, and applies the projection.
#include "geometry/tables.glsl"
#include "math/warps.glsl"

// Filter importance sampling: offsets are distributed like the pixel filter, so each sample contributes to its own
// pixel only, with weight 1 (Ernst et al. 2006).
vec2 samplePixelOffset(vec2 u) {
    if (HAS(FEATURE_WIDE_FILTER) && frame.wideFilter != 0u)
        return 3.0 * vec2(sampleBlackmanHarris(u.x), sampleBlackmanHarris(u.y));
    return u - 0.5;
}

vec2 sampleLens(vec2 u) {
    if (!HAS(FEATURE_LENS)) return vec2(0.0);
    return frame.blades == 0u ? sampleDisc(u) : samplePolygon(u, frame.blades, frame.bladeTurn);
}

// Inverts the distortion model of OpenCV (Brown 1966) by Newton's method. Both points lie on the plane at depth 1.
vec2 undistorted(vec2 seen) {
    vec3 k = frame.radialDistortion;
    vec2 p = frame.tangentialDistortion.yx;
    vec2 point = seen;
    for (uint i = 0u; i < 4u * frame.three; ++i) {
        float r2 = dot(point, point);
        float gain = 1.0 + r2 * (k.x + r2 * (k.y + r2 * k.z)) + 2.0 * dot(p, point);
        vec2 gainGradient = 2.0 * (k.x + r2 * (2.0 * k.y + r2 * 3.0 * k.z)) * point + 2.0 * p;
        mat2 jacobian = mat2(gain) + outerProduct(point, gainGradient) + 2.0 * outerProduct(p, point);
        // Beyond the radius at which a strong distortion folds back, there is no solution.
        if (determinant(jacobian) < 1e-3) break;
        point -= inverse(jacobian) * (gain * point + r2 * p - seen);
    }
    return point;
}

bool isWideView() {
    return HAS(FEATURE_CURVED_VIEW) && frame.view >= VIEW_FISHEYE;
}

// The depth of a point at distance 1 along a camera ray. A wide view can look backwards, so its depth is the distance.
float depthAlong(vec3 direction) {
    return isWideView() ? 1.0 : dot(direction, frame.forward);
}

// `place` is in half heights of the picture. The result's axes are right, down and forward.
vec3 wideDirection(vec2 place) {
    if (frame.view == VIEW_FISHEYE) {
        float angle = min(length(place) * frame.halfAngle, PI);
        return vec3(place * (sin(angle) / max(length(place), 1e-20)), cos(angle));
    }
    vec2 angles = PI * place * vec2(float(frame.filmSize.y) / float(frame.filmSize.x), 0.5);
    return vec3(cos(angles.y) * sin(angles.x), sin(angles.y), cos(angles.y) * cos(angles.x));
}

// The thin-lens model. `offset` is in pixels from the pixel's centre, and `lens` is a point in the unit disc.
Ray cameraRay(uvec2 pixel, vec2 offset, vec2 lens) {
    mat2x3 across = mat2x3(frame.right, -frame.up);
    vec2 position = vec2(frame.origin + pixel) + 0.5 + offset;
    vec2 place = ((2.0 * position - vec2(frame.filmSize)) / float(frame.filmSize.y) + frame.shift) *
                 vec2(frame.pixelAspect, 1.0);
    if (isWideView()) {
        vec3 toward = mat3(frame.right, -frame.up, frame.forward) * wideDirection(place);
        vec3 onLens = frameAround(toward) * vec3(frame.aperture * lens, 0.0);
        return Ray(frame.eye + onLens, normalize(toward - onLens / frame.focusDistance));
    }
    vec2 inFocus = place * frame.halfHeight;
    if (HAS(FEATURE_CURVED_VIEW)) inFocus = undistorted(inFocus / frame.focusDistance) * frame.focusDistance;
    vec2 start = frame.aperture * lens + (frame.view == VIEW_ORTHOGRAPHIC ? inFocus : vec2(0.0));
    return Ray(frame.eye + across * start,
               normalize(frame.forward + across * ((inFocus - start) / frame.focusDistance)));
}
