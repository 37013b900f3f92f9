// All images lie in one buffer, so that each keeps its size whatever their number. Filtering is done here.
#include "math/common.glsl"
#include "shared/bindings.glsl"

layout(binding = UNIT_MAPS) uniform usamplerBuffer mapTable;
layout(binding = UNIT_PIXELS) uniform usamplerBuffer pixelTable;

// `flags` has been shifted for this axis.
uint wrapped(float texel, float size, uint flags) {
    float period = (flags & MAP_MIRROR) != 0u ? 2.0 * size : size;
    float repeated = texel - period * floor((texel + 0.5) / period);
    return uint(
        int(clamp((flags & MAP_CLAMP) != 0u ? texel : min(repeated, 2.0 * size - 1.0 - repeated), 0.0, size - 1.0)));
}

vec4 fetchPixel(TextureMap map, uint x, uint y, bool isSrgb) {
    uint index = map.firstPixel + y * map.size.x + x;
    uvec4 four = texelFetch(pixelTable, int(index >> 2));
    uvec2 two = (index & 2u) != 0u ? four.zw : four.xy;
    vec4 pixel = unpackUnorm4x8((index & 1u) != 0u ? two.y : two.x);
    return isSrgb ? vec4(linearFromSrgb(pixel.rgb), pixel.a) : pixel;
}

vec4 sampleMap(uint index, vec4 uvs, bool isSrgb) {
    TextureMap map = loadTextureMap(mapTable, index);
    vec3 uv = vec3((map.flags & MAP_SECOND_UVS) != 0u ? uvs.zw : uvs.xy, 1.0);
    vec2 size = vec2(map.size);
    vec2 position = vec2(dot(map.u, uv), dot(map.v, uv)) * size;
    position = (map.flags & MAP_NEAREST) != 0u ? floor(position) : position - 0.5;
    vec2 low = floor(position);
    uvec2 x = uvec2(wrapped(low.x, size.x, map.flags), wrapped(low.x + 1.0, size.x, map.flags));
    uvec2 y = uvec2(wrapped(low.y, size.y, map.flags >> 1), wrapped(low.y + 1.0, size.y, map.flags >> 1));
    vec2 f = position - low;
    return mix(mix(fetchPixel(map, x[0], y[0], isSrgb), fetchPixel(map, x[1], y[0], isSrgb), f.x),
               mix(fetchPixel(map, x[0], y[1], isSrgb), fetchPixel(map, x[1], y[1], isSrgb), f.x), f.y);
}
