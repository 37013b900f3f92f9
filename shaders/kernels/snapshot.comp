// Runs at each doubling of the samples, and keeps the picture as it is now (newer) and as it was at the doubling before
// (older). The difference from the older one estimates the noise. A pixel that has stopped taking samples is left
// alone.
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D lightLayer;
layout(rgba32f) uniform restrict image2DArray layers;
uniform float samples;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, textureSize(lightLayer, 0)))) return;
    vec4 now = texelFetch(lightLayer, pixel, 0);
    if (now.a < samples) return;
    imageStore(layers, ivec3(pixel, LAYER_OLDER), imageLoad(layers, ivec3(pixel, LAYER_NEWER)));
    imageStore(layers, ivec3(pixel, LAYER_NEWER), now);
}
