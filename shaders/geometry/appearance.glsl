// A material as it is at one point: with vertex colours and textures applied.
#include "geometry/tables.glsl"
#include "geometry/texture.glsl"

// Interpolated over a triangle, in its own space.
struct Attributes {
    mat3 normals;  // at the corners; zero on a flat face
    vec4 tangent;
    vec4 uvs;
    vec4 color;
};

const Attributes NO_ATTRIBUTES = Attributes(mat3(0.0), vec4(0.0), vec4(0.0), vec4(1.0));

vec3 allWeights(vec2 weights) {
    return vec3(1.0 - weights.x - weights.y, weights);
}
vec4 unpackTangent(uvec2 bits) {
    return vec4(unpackSnorm2x16(bits.x), unpackSnorm2x16(bits.y));
}

Attributes attributesAt(Instance instance, Primitive primitive, vec2 weights) {
    bool wanted = (HAS(FEATURE_NORMALS) || HAS(FEATURE_COLORS) || HAS(FEATURE_ANISOTROPY)) || SLOTS != 0u;
    if (!wanted || instance.shape > SHAPE_MESH || primitive.c.w == NONE) return NO_ATTRIBUTES;
    uvec3 indices = loadCorners(cornerTable, primitive.c.w).vertices;
    Vertex a = loadVertex(vertexTable, indices.x);
    Vertex b = loadVertex(vertexTable, indices.y);
    Vertex c = loadVertex(vertexTable, indices.z);
    vec3 w = allWeights(weights);
    return Attributes(mat3(a.normal, b.normal, c.normal),
                      mat3x4(unpackTangent(a.tangent), unpackTangent(b.tangent), unpackTangent(c.tangent)) * w,
                      mat3x4(a.uvs, b.uvs, c.uvs) * w,
                      HAS(FEATURE_COLORS)
                          ? mat3x4(unpackHalves(a.color), unpackHalves(b.color), unpackHalves(c.color)) * w
                          : vec4(1.0));
}

struct Appearance {
    Material material;
    vec3 bump;  // the normal maps, in tangent space
    vec3 coatBump;
};

const uint SLOTS_COVERAGE = SLOT_COLOR | SLOT_OPACITY;
const uint SLOTS_SRGB = SLOT_COLOR | SLOT_EMISSION | SLOT_SPECULAR_COLOR | SLOT_SPECULAR_GLOSSINESS |
                        SLOT_DIFFUSE_TRANSMISSION_COLOR | SLOT_SHEEN_COLOR;

uint mapOf(Material m, uint slot) {
    return m.firstMap + uint(bitCount(m.slots & (slot - 1u)));
}

// Only light may be brighter than 1.
vec4 texelOf(Material m, uint slot, vec4 uvs) {
    vec4 texel = sampleMap(mapOf(m, slot), uvs, (slot & SLOTS_SRGB) != 0u);
    return HAS(FEATURE_HALF_TEXTURES) && slot != SLOT_EMISSION ? min(texel, 1.0) : texel;
}

// If the material has a map in the slot, does what follows with its `texel`. Slots that no material has leave no code.
#define WITH_MAP(slot, statements)                                 \
    if ((SLOTS & slot) != 0u && (wanted & m.slots & slot) != 0u) { \
        vec4 texel = texelOf(m, slot, uvs);                        \
        statements;                                                \
    }

vec3 vectorOf(Material m, uint slot, vec4 texel, float scale) {
    return vec3(scale * alongMesh(mapOf(m, slot), 2.0 * texel.xy - 1.0), 2.0 * texel.z - 1.0);
}

vec2 turnedBy(vec2 turn, vec2 v) {
    return mat2(turn, -turn.y, turn.x) * v;
}

// `wanted` is a constant.
Appearance withMaps(Material m, vec4 uvs, uint wanted) {
    vec3 bump = vec3(0.0, 0.0, 1.0);
    vec3 coatBump = bump;
    bool sharesMap = (m.flags & MATERIAL_METALLIC_IN_ROUGHNESS) != 0u;
    WITH_MAP(SLOT_COLOR, m.color *= texel.rgb; m.alpha *= texel.a)
    WITH_MAP(SLOT_OPACITY, m.alpha *= texel.r)
    WITH_MAP(SLOT_EMISSION, m.emission *= texel.rgb)
    WITH_MAP(SLOT_NORMAL, bump = vectorOf(m, SLOT_NORMAL, texel, m.normalScale))
    WITH_MAP(SLOT_ROUGHNESS, m.roughness *= texel.g; m.metallic *= sharesMap ? texel.b : 1.0)
    WITH_MAP(SLOT_METALLIC, m.metallic *= texel.b)
    WITH_MAP(SLOT_SPECULAR, m.specular *= texel.a)
    WITH_MAP(SLOT_SPECULAR_COLOR, m.specularColor *= texel.rgb)
    WITH_MAP(SLOT_SPECULAR_GLOSSINESS, m.specularColor *= texel.rgb; m.roughness = 1.0 - (1.0 - m.roughness) * texel.a)
    WITH_MAP(SLOT_TRANSMISSION, m.transmission *= texel.r)
    WITH_MAP(SLOT_DIFFUSE_TRANSMISSION, m.diffuseTransmission *= texel.a)
    WITH_MAP(SLOT_DIFFUSE_TRANSMISSION_COLOR, m.diffuseTransmissionColor *= texel.rgb)
    WITH_MAP(SLOT_CLEARCOAT, m.clearcoat *= texel.r)
    WITH_MAP(SLOT_CLEARCOAT_ROUGHNESS, m.clearcoatRoughness *= texel.g)
    WITH_MAP(SLOT_CLEARCOAT_NORMAL, coatBump = vectorOf(m, SLOT_CLEARCOAT_NORMAL, texel, m.clearcoatNormalScale))
    WITH_MAP(SLOT_SHEEN_COLOR, m.sheenColor *= texel.rgb)
    WITH_MAP(SLOT_SHEEN_ROUGHNESS, m.sheenRoughness *= texel.a)
    WITH_MAP(SLOT_ANISOTROPY,
             m.anisotropyDirection = turnedBy(m.anisotropyDirection, vectorOf(m, SLOT_ANISOTROPY, texel, 1.0).xy);
             m.anisotropy *= texel.b)
    WITH_MAP(SLOT_IRIDESCENCE, m.iridescence *= texel.r)
    WITH_MAP(SLOT_IRIDESCENCE_THICKNESS,
             m.iridescenceThickness = mix(m.iridescenceThicknessMin, m.iridescenceThickness, texel.g))
    return Appearance(m, bump, coatBump);
}

// Looks up only the textures of the constant `wanted`.
Appearance appearanceAt(Instance instance, Primitive primitive, Attributes attributes, uint wanted) {
    Material m = materialAt(materialIndex(instance, primitive));
    m.color *= attributes.color.rgb;
    m.alpha *= attributes.color.a;
    if (m.type == MATERIAL_PHONG) m.specularColor *= attributes.color.rgb;
    if (instance.shape == SHAPE_TRIANGLE) m.emission *= attributes.color.rgb;
    Appearance look = withMaps(m, attributes.uvs, wanted);
    if (HAS(FEATURE_PBR) && (m.flags & MATERIAL_UNLIT) != 0u) look.material.emission = look.material.color;
    return look;
}

// The chance that a ray stops here.
float coverageOf(Material m) {
    if ((m.flags & MATERIAL_MASK) != 0u) return float(m.alpha >= m.alphaCutoff);
    return (m.flags & MATERIAL_BLEND) != 0u ? m.alpha : 1.0;
}
