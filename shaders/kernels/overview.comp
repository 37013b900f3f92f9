// Makes a small copy of the picture's light, from which the exposure is metered and the bloom is spread.
layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D picture;
uniform bool hasAlpha;
uniform vec3 solid;
layout(rgba32f) uniform writeonly image2D result;

void main() {
    const int MOST_TAPS = 24;  // along each axis
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 size = vec2(imageSize(result));
    int taps = clamp(int(ceil(float(textureSize(picture, 0).y) / size.y)), 1, MOST_TAPS);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps * taps; ++i)
        sum += textureLod(picture, (vec2(pixel) + (vec2(i % taps, i / taps) + 0.5) / float(taps)) / size, 0.0);
    sum /= float(taps * taps);
    float alpha = hasAlpha ? sum.a : 1.0;
    imageStore(result, pixel, vec4(max(sum.rgb - (1.0 - alpha) * solid, 0.0), alpha));
}
