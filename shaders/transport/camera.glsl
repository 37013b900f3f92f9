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

// The thin-lens model. `offset` is in pixels from the pixel's centre, and `lens` is a point in the unit disc.
Ray cameraRay(uvec2 pixel, vec2 offset, vec2 lens) {
    mat2x3 across = mat2x3(frame.right, -frame.up);
    vec2 position = vec2(frame.origin + pixel) + 0.5 + offset;
    vec2 inFocus = (2.0 * position - vec2(frame.filmSize)) / float(frame.filmSize.y) * frame.halfHeight;
    vec2 start = frame.aperture * lens + (frame.orthographic != 0u ? inFocus : vec2(0.0));
    return Ray(frame.eye + across * start,
               normalize(frame.forward + across * ((inFocus - start) / frame.focusDistance)));
}
