// At each doubling of the samples, keeps the picture as it is and as it was at the last one. A pixel that has stopped
// taking samples keeps what it has.
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f, binding = 0) uniform readonly image2D light;
layout(rgba32f, binding = 1) uniform image2D newer;
layout(rgba32f, binding = 2) uniform writeonly image2D older;
layout(location = 0) uniform float samples;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 now = imageLoad(light, pixel);
    if (now.a < samples) return;
    imageStore(older, pixel, imageLoad(newer, pixel));
    imageStore(newer, pixel, now);
}
