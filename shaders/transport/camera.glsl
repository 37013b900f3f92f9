#include "geometry/tables.glsl"
#include "math/warps.glsl"

// The pixel filter is sampled, so every sample counts for its own pixel alone, with weight 1 (Ernst et al. 2006).
vec2 samplePixelOffset(vec2 u) {
    if (HAS(FEATURE_WIDE_FILTER) && frame.wideFilter != 0u)
        return 3.0 * vec2(sampleBlackmanHarris(u.x), sampleBlackmanHarris(u.y));
    return u - 0.5;
}

// A thin lens. `position` is in pixels from the top left, `lens` on the unit disc.
Ray cameraRay(vec2 position, vec2 lens) {
    mat2x3 across = mat2x3(frame.right, -frame.up);
    vec2 inFocus = (2.0 * position - vec2(frame.size)) / float(frame.size.y) * frame.halfHeight;
    vec2 start = frame.aperture * lens + (frame.orthographic != 0u ? inFocus : vec2(0.0));
    return Ray(frame.eye + across * start,
               normalize(frame.forward + across * ((inFocus - start) / frame.focusDistance)));
}
