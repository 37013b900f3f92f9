#include "math/tonemap.glsl"

layout(binding = 0) uniform sampler2D radiance;
layout(location = 0) uniform float gain;
layout(location = 1) uniform int curve;

in vec2 position;
layout(location = 0) out vec4 color;

void main() {
    vec3 linear = texelFetch(radiance, ivec2(position * vec2(textureSize(radiance, 0))), 0).rgb;
    color = vec4(srgbFromLinear(tonemap(gain * linear, curve)), 1.0);
}
