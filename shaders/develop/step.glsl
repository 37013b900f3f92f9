// A step of the darkroom: an invocation for each pixel of one new image.
#include "develop/layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f, binding = 0) uniform writeonly image2D result;
layout(binding = UNIT_SPARED) uniform sampler2D sparedLight;  // the part that is not denoised
layout(location = 0) uniform ivec2 optionAndFirstRow;

// Light is filtered with the surface's colour divided out, which keeps textures sharp.
vec3 surfaceColor(ivec2 pixel) {
    return at(albedoLayer, pixel).rgb + 0.02;
}

vec4 develop(ivec2 pixel, int option);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, optionAndFirstRow.y);
    imageStore(result, pixel, develop(pixel, optionAndFirstRow.x));
}
