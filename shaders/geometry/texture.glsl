// Texture lookups. Images are packed side by side into one atlas for each pixel format (see pack/images.h), so the wrap
// modes are applied here. The hardware still does the sRGB decoding and bilinear filtering.
#include "geometry/projection.glsl"

uniform sampler2DArray atlases[ATLAS_COUNT];

// Applies the wrap mode along one axis, and returns a position in texels between the centres of the first and last
// texel. A repeating image can reach one texel further, where the atlas holds a copy of its first row or column.
// `flags` must already be shifted for this axis.
float wrapped(float coordinate, float size, uint flags) {
    float mirrored = 1.0 - abs(1.0 - 2.0 * fract(0.5 * coordinate));
    float edged = clamp(((flags & MAP_MIRROR) != 0u ? mirrored : coordinate) * size, 0.5, size - 0.5);
    return (flags & (MAP_MIRROR | MAP_CLAMP)) != 0u ? edged : fract(coordinate - 0.5 / size) * size + 0.5;
}

// This is a macro because GLSL allows an array of samplers to be indexed only by a dynamically uniform expression.
#define SAMPLE_ATLAS(atlas) \
    textureLod(atlases[atlas], vec3(position / vec2(textureSize(atlases[atlas], 0)), map.page), 0.0)

uint projectionOf(TextureMap map) {
    return HAS(FEATURE_OBJECT_DETAILS) ? map.flags >> MAP_PROJECTION_SHIFT & 7u : PROJECTION_UV;
}

// `isColor` should be a compile-time constant. Colours are returned in linear RGB.
vec4 sampleMap(uint index, vec4 uvs, ObjectPoint objectPoint, bool isColor) {
    TextureMap map = loadTextureMap(objectTable, scene.firstMap + index);
    vec3 uv = vec3((map.flags & MAP_SECOND_UVS) != 0u ? uvs.zw : uvs.xy, 1.0);
    if (projectionOf(map) != PROJECTION_UV) uv.xy = projected(objectPoint, projectionOf(map)).place * vec2(1.0, -1.0);
    vec2 position =
        vec2(wrapped(dot(map.u, uv), map.size.x, map.flags), wrapped(dot(map.v, uv), map.size.y, map.flags >> 1));
    position = map.corner + ((map.flags & MAP_NEAREST) != 0u ? floor(position) + 0.5 : position);
    uint atlas = map.flags >> MAP_ATLAS_SHIFT;
    if (HAS(FEATURE_HALF_TEXTURES) && atlas == ATLAS_HALVES) return SAMPLE_ATLAS(ATLAS_HALVES);
    if (isColor) return SAMPLE_ATLAS(ATLAS_SRGB);
    if (HAS(FEATURE_SHORT_TEXTURES) && atlas == ATLAS_SHORTS) return SAMPLE_ATLAS(ATLAS_SHORTS);
    return SAMPLE_ATLAS(ATLAS_BYTES);
}

// Converts a 2D direction read from a texture, with y pointing up the image, into the mesh's tangent space. This
// accounts for any rotation or mirroring in the texture's transform.
vec2 alongMesh(uint index, vec2 inImage) {
    TextureMap map = loadTextureMap(objectTable, scene.firstMap + index);
    vec2 right = vec2(map.u.x, -map.u.y);
    vec2 up = vec2(-map.v.x, map.v.y);
    return inImage.x * right * inversesqrt(max(dot(right, right), 1e-30)) +
           inImage.y * up * inversesqrt(max(dot(up, up), 1e-30));
}
