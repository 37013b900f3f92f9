// What the darkroom's kernels share. Each makes one new image, with an invocation for every pixel.
#include "develop/layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f) uniform writeonly image2D result;
uniform sampler2D sparedLight;  // the part of the light that is not denoised
uniform int stepOption;         // its meaning is the kernel's own
uniform int firstRow;

// Light is filtered with the surface's colour divided out, which keeps textures sharp.
vec3 surfaceColor(ivec2 pixel) {
    return at(surfaceLayers, LAYER_ALBEDO, pixel).rgb + 0.02;
}

vec4 develop(ivec2 pixel, int option);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, firstRow);
    imageStore(result, pixel, develop(pixel, stepOption));
}
