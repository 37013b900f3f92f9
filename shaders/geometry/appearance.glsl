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

// `slot` has been masked with a constant, which lets the compiler drop the other cases.
void applyMap(inout Appearance look, uint slot, vec4 texel) {
    Material m = look.material;
    vec3 vector = 2.0 * texel.rgb - 1.0;
    if ((slot & SLOT_COLOR) != 0u) m.color *= texel.rgb, m.alpha *= texel.a;
    if ((slot & SLOT_OPACITY) != 0u) m.alpha *= texel.r;
    if ((slot & SLOT_EMISSION) != 0u) m.emission *= texel.rgb;
    if ((slot & SLOT_NORMAL) != 0u) look.bump = vec3(vector.xy * m.normalScale, vector.z);
    if ((slot & SLOT_ROUGHNESS) != 0u) m.roughness *= texel.g;
    if ((slot & SLOT_METALLIC) != 0u) m.metallic *= texel.b;
    if ((slot & SLOT_SPECULAR) != 0u) m.specular *= texel.a;
    if ((slot & (SLOT_SPECULAR_COLOR | SLOT_SPECULAR_GLOSSINESS)) != 0u) m.specularColor *= texel.rgb;
    if ((slot & SLOT_SPECULAR_GLOSSINESS) != 0u) m.roughness = 1.0 - (1.0 - m.roughness) * texel.a;
    if ((slot & SLOT_TRANSMISSION) != 0u) m.transmission *= texel.r;
    if ((slot & SLOT_DIFFUSE_TRANSMISSION) != 0u) m.diffuseTransmission *= texel.a;
    if ((slot & SLOT_DIFFUSE_TRANSMISSION_COLOR) != 0u) m.diffuseTransmissionColor *= texel.rgb;
    if ((slot & SLOT_CLEARCOAT) != 0u) m.clearcoat *= texel.r;
    if ((slot & SLOT_CLEARCOAT_ROUGHNESS) != 0u) m.clearcoatRoughness *= texel.g;
    if ((slot & SLOT_CLEARCOAT_NORMAL) != 0u) look.coatBump = vec3(vector.xy * m.clearcoatNormalScale, vector.z);
    if ((slot & SLOT_SHEEN_COLOR) != 0u) m.sheenColor *= texel.rgb;
    if ((slot & SLOT_SHEEN_ROUGHNESS) != 0u) m.sheenRoughness *= texel.a;
    if ((slot & SLOT_ANISOTROPY) != 0u) {
        vec2 turn = m.anisotropyDirection;
        m.anisotropyDirection = mat2(turn, -turn.y, turn.x) * vector.xy;
        m.anisotropy *= texel.b;
    }
    if ((slot & SLOT_IRIDESCENCE) != 0u) m.iridescence *= texel.r;
    if ((slot & SLOT_IRIDESCENCE_THICKNESS) != 0u) {
        m.iridescenceThickness = mix(m.iridescenceThicknessMin, m.iridescenceThickness, texel.g);
    }
    look.material = m;
}

// Looks up only the textures of the constant `wanted`.
Appearance appearanceAt(Instance instance, Primitive primitive, Attributes attributes, uint wanted) {
    Material m = loadMaterial(materialTable, materialIndex(instance, primitive));
    m.color *= attributes.color.rgb;
    m.alpha *= attributes.color.a;
    if (m.type == MATERIAL_PHONG) m.specularColor *= attributes.color.rgb;
    if (instance.shape == SHAPE_TRIANGLE) m.emission *= attributes.color.rgb;

    Appearance look = Appearance(m, vec3(0.0, 0.0, 1.0), vec3(0.0, 0.0, 1.0));
    wanted &= SLOTS;
    for (uint left = m.slots & wanted; left != 0u; left &= left - 1u) {
        uint slot = left & -left & wanted;
        uint map = m.firstMap + uint(bitCount(m.slots & (slot - 1u)));
        applyMap(look, slot, sampleMap(map, attributes.uvs, (slot & SLOTS_SRGB) != 0u));
    }
    if (HAS(FEATURE_PBR) && (m.flags & MATERIAL_UNLIT) != 0u) look.material.emission = look.material.color;
    return look;
}

// The chance that a ray stops here.
float coverageOf(Material m) {
    if ((m.flags & MATERIAL_MASK) != 0u) return float(m.alpha >= m.alphaCutoff);
    return (m.flags & MATERIAL_BLEND) != 0u ? m.alpha : 1.0;
}
