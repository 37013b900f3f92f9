// Estimates each patch's error for adaptive sampling, from how far its pixels have moved since the last check. That
// needs nothing of the tracing kernel, and unlike a sample variance it gives credit for stratification.
#include "transport/film.glsl"

layout(local_size_x = 8) in;
// For each patch, its mean relative squared error and its mean radiance.
layout(std430) restrict writeonly buffer Results {
    vec2 results[];
};
layout(rgba32f) uniform restrict image2D earlier;  // the picture at the last check
uniform uint patchCount;
uniform float darkness;  // errors in what is darker count relative to this

void main() {
    uint index = gl_GlobalInvocationID.x + gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 8u;
    if (index >= patchCount) return;
    uvec2 corner = patchCorners[index];
    vec2 sum = vec2(0.0);
    uint count = 0u;
    for (uvec2 pixel; findPixel(corner, count, pixel); ++count) {
        vec4 now = imageLoad(accumulation, ivec2(pixel));
        vec4 then = imageLoad(earlier, ivec2(pixel));
        vec3 moved = (now.rgb - then.rgb) / (meanOf(now.rgb) + darkness);
        sum += vec2(meanOf(moved * moved) * then.a / (now.a - then.a), meanOf(now.rgb));
        imageStore(earlier, ivec2(pixel), now);
    }
    results[index] = sum / float(count);
}
