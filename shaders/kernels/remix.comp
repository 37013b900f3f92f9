// Mixes the light groups again, with other factors. The layers that hold a part or an earlier state of the light know
// nothing of groups, so they change in the same proportion as the pixel.
#include "math/common.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2DArray groupLight;
uniform sampler2D factors;  // One texel for each group.
layout(rgba32f) uniform restrict image2D accumulation;
layout(rgba32f) uniform restrict image2DArray parts;
layout(rgba32f) uniform restrict image2DArray snapshots;
uniform int partCount;
uniform int snapshotCount;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(accumulation)))) return;
    vec3 mixed = vec3(0.0);
    for (int group = 0; group < textureSize(factors, 0).x; ++group)
        mixed += texelFetch(factors, ivec2(group, 0), 0).rgb * texelFetch(groupLight, ivec3(pixel, group), 0).rgb;
    vec4 old = imageLoad(accumulation, pixel);
    imageStore(accumulation, pixel, vec4(mixed, old.a));
    vec4 change = vec4(mix(mixed / max(old.rgb, 1e-20), vec3(1.0), equal(old.rgb, vec3(0.0))), 1.0);
    for (int i = 0; i < partCount; ++i) imageStore(parts, ivec3(pixel, i), change * imageLoad(parts, ivec3(pixel, i)));
    for (int i = 0; i < snapshotCount; ++i)
        imageStore(snapshots, ivec3(pixel, i), change * imageLoad(snapshots, ivec3(pixel, i)));
}
