// Blurs along one axis. The weights fall off slowly, as a lens's veiling glare does.
layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D picture;
uniform vec2 axis;
layout(rgba32f) uniform writeonly image2D result;

void main() {
    const int REACH = 32;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0.0);
    for (int i = -REACH; i <= REACH; ++i) {
        float window = 1.0 - float(i * i) / float(REACH * REACH);
        float weight = window * window * (exp(-float(i * i) / 8.0) + 0.25 * exp(-float(i * i) / 200.0));
        sum += weight *
               vec4(texelFetch(picture, clamp(pixel + i * ivec2(axis), ivec2(0), textureSize(picture, 0) - 1), 0).rgb,
                    1.0);
    }
    imageStore(result, pixel, sum / sum.a);
}
