// Evaluates a material at one surface point, by applying vertex colours, textures and labels (decals) to its
// parameters.
#include "geometry/tables.glsl"
#include "geometry/texture.glsl"

// The vertex attributes at a surface point, in object space.
struct Attributes {
    mat3 normals;  // The three vertex normals, not interpolated; zero on a flat-shaded face.
    vec4 tangent;
    vec4 uvs;
    vec4 color;
    ObjectPoint objectPoint;  // Set only if the instance has object details.
};

const Attributes NO_ATTRIBUTES = Attributes(mat3(0.0), vec4(0.0), vec4(0.0), vec4(1.0), NO_OBJECT_POINT);

vec3 allWeights(vec2 weights) {
    return vec3(1.0 - weights.x - weights.y, weights);
}
vec4 unpackTangent(uvec2 bits) {
    return vec4(unpackSnorm2x16(bits.x), unpackSnorm2x16(bits.y));
}

bool hasDetails(Instance instance) {
    return HAS(FEATURE_OBJECT_DETAILS) && instance.details != NONE;
}

// Derives a tangent from a triangle's UVs, for a mesh that the scene gives a texture but that has no tangents. `first`
// and `second` are the UV differences along the two edges from vertex 0, and v runs down the image.
vec4 faceTangent(mat3 corners, vec2 first, vec2 second) {
    float side = signOf(first.x * second.y - first.y * second.x);
    vec3 along = (corners[1] - corners[0]) * second.y - (corners[2] - corners[0]) * first.y;
    return along == vec3(0.0) ? vec4(0.0) : side * vec4(safeNormalize(along), -1.0);
}

Attributes vertexAttributes(Instance instance, Primitive primitive, vec2 weights) {
    bool wanted = (HAS(FEATURE_NORMALS) || HAS(FEATURE_COLORS) || HAS(FEATURE_ANISOTROPY)) || SLOTS != 0u;
    if (!wanted || instance.shape > SHAPE_MESH || primitive.c.w == NONE) return NO_ATTRIBUTES;
    uvec3 indices = loadCorners(cornerTable, primitive.c.w).vertices;
    Vertex a = loadVertex(vertexTable, indices.x);
    Vertex b = loadVertex(vertexTable, indices.y);
    Vertex c = loadVertex(vertexTable, indices.z);
    vec3 w = allWeights(weights);
    vec4 tangent = mat3x4(unpackTangent(a.tangent), unpackTangent(b.tangent), unpackTangent(c.tangent)) * w;
    if (hasDetails(instance) && tangent.xyz == vec3(0.0))
        tangent = faceTangent(cornersOf(primitive), b.uvs.xy - a.uvs.xy, c.uvs.xy - a.uvs.xy);
    return Attributes(mat3(a.normal, b.normal, c.normal), tangent, mat3x4(a.uvs, b.uvs, c.uvs) * w,
                      HAS(FEATURE_COLORS)
                          ? mat3x4(unpackHalves(a.color), unpackHalves(b.color), unpackHalves(c.color)) * w
                          : vec4(1.0),
                      NO_OBJECT_POINT);
}

// A point on a triangle is given by its barycentric `weights`, and one on a sphere or plane by its world `position`.
Attributes attributesAt(Instance instance, Primitive primitive, vec2 weights, vec3 position) {
    Attributes at = vertexAttributes(instance, primitive, weights);
    if (!hasDetails(instance)) return at;
    mat3 corners = cornersOf(primitive);
    vec3 point = corners * allWeights(weights);
    vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 blended = at.normals * allWeights(weights);
    if (dot(blended, blended) > 1e-8) normal = blended * signOf(dot(blended, normal));
    if (instance.shape > SHAPE_MESH) {
        point = transformPoint(objectFromWorldOf(primitive), position);
        normal = instance.shape == SHAPE_SPHERE ? point : vec3(0.0, 0.0, 1.0);
    }
    at.objectPoint = objectPointOf(detailsOf(instance), point, safeNormalize(normal));
    return at;
}

struct Appearance {
    Material material;
    vec3 bump;  // The normals from the base and clearcoat normal maps, in tangent space.
    vec3 coatBump;
};

const uint SLOTS_COVERAGE = SLOT_COLOR | SLOT_OPACITY;
const uint SLOTS_NORMALS = SLOT_NORMAL | SLOT_BUMP | SLOT_CLEARCOAT_NORMAL;
const uint SLOTS_SRGB = SLOT_COLOR | SLOT_EMISSION | SLOT_SPECULAR_COLOR | SLOT_SPECULAR_GLOSSINESS |
                        SLOT_DIFFUSE_TRANSMISSION_COLOR | SLOT_SHEEN_COLOR;

uint mapOf(Material m, uint slot) {
    return m.firstMap + uint(bitCount(m.slots & (slot - 1u)));
}

// HDR textures are clamped to 1 in every slot except emission.
vec4 texelOf(Material m, uint slot, Attributes at) {
    vec4 texel = sampleMap(mapOf(m, slot), at.uvs, at.objectPoint, (slot & SLOTS_SRGB) != 0u);
    return HAS(FEATURE_HALF_TEXTURES) && slot != SLOT_EMISSION ? min(texel, 1.0) : texel;
}

// If the material has a texture in `slot`, runs `statements` with the sampled value in `texel`. Slots that no material
// in the scene uses are compiled out.
#define WITH_MAP(slot, statements)                                 \
    if ((SLOTS & slot) != 0u && (wanted & m.slots & slot) != 0u) { \
        vec4 texel = texelOf(m, slot, at);                         \
        statements;                                                \
    }

vec3 vectorOf(Material m, uint slot, vec4 texel, float scale) {
    return vec3(scale * alongMesh(mapOf(m, slot), 2.0 * texel.xy - 1.0), 2.0 * texel.z - 1.0);
}

vec2 turnedBy(vec2 turn, vec2 v) {
    return mat2(turn, -turn.y, turn.x) * v;
}

// Applies the textures of the slots in the mask `wanted`. It should be a compile-time constant, so that the other
// lookups are compiled out.
Appearance withMaps(Material m, Attributes at, uint wanted) {
    vec3 bump = vec3(0.0, 0.0, 1.0);
    vec3 coatBump = bump;
    bool sharesMap = (m.flags & MATERIAL_METALLIC_IN_ROUGHNESS) != 0u;
    WITH_MAP(SLOT_COLOR, m.color *= texel.rgb; m.alpha *= texel.a)
    WITH_MAP(SLOT_OPACITY, m.alpha *= texel.r)
    WITH_MAP(SLOT_EMISSION, m.emission *= texel.rgb)
    WITH_MAP(SLOT_NORMAL, bump = vectorOf(m, SLOT_NORMAL, texel, m.normalScale))
    WITH_MAP(SLOT_BUMP,
             bump.xy += bump.z * vectorOf(m, SLOT_BUMP, texel, m.normalScale).xy / max(2.0 * texel.z - 1.0, 0.1))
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

// Applies the object's labels. A label with its own material replaces `m`, with the label's alpha as the probability.
// Returns the labels' effect on the base colour: multiply the colour by the first column and add the second.
mat2x3 applyLabels(inout Material m, Instance instance, ObjectPoint objectPoint, bool isFront) {
    ObjectDetails details = detailsOf(instance);
    const uint OF_SURFACE = MATERIAL_CASTS | MATERIAL_GLOSSY_CASTER | MATERIAL_ONLY_REFLECTS | MATERIAL_SOLID;
    mat2x3 labelColor = mat2x3(vec3(1.0), vec3(0.0));
    // On a solid, a label is also visible from inside, where it is seen from behind.
    vec3 normal = isFront || (m.flags & MATERIAL_SOLID) != 0u ? objectPoint.normal : -objectPoint.normal;
    uint labelMaterial = NONE;
    for (uint i = 0u; i < details.labelCount; ++i) {
        Label label = loadLabel(objectTable, scene.firstLabel + details.firstLabel + i);
        if (instance.part < label.parts.x || instance.part > label.parts.y) continue;
        vec2 uv = placeOnLabel(label, objectPoint.point, normal);
        vec4 texel =
            uv == clamp(uv, 0.0, 1.0) ? min(sampleMap(label.map, uv.xyxy, NO_OBJECT_POINT, true), 1.0) : vec4(0.0);
        if (label.material == NONE) {
            labelColor = mat2x3(labelColor[0] * (1.0 - texel.a), mix(labelColor[1], texel.rgb, texel.a));
        } else if (choose(texel.a, objectPoint.noise)) {
            labelMaterial = label.material;
            labelColor = mat2x3(texel.rgb, vec3(0.0));
        }
    }
    if (labelMaterial != NONE) {
        m = materialAt(labelMaterial);
        m.flags &= ~OF_SURFACE;
        m.emission = vec3(m.subsurface = 0.0);
    }
    return labelColor;
}

// Looks up only the texture slots in `wanted`, a compile-time constant. Labels do not affect opacity, so they are
// skipped when only SLOTS_COVERAGE is wanted.
Appearance appearanceAt(Instance instance, Primitive primitive, Attributes attributes, bool isFront, uint wanted) {
    Material m = materialAt(materialIndex(instance, primitive));
    m.color *= attributes.color.rgb;
    m.alpha *= attributes.color.a;
    if (m.type == MATERIAL_PHONG) m.specularColor *= attributes.color.rgb;
    if (instance.shape == SHAPE_TRIANGLE) m.emission *= attributes.color.rgb;
    bool isLabelled = HAS(FEATURE_LABELS) && (wanted & ~SLOTS_COVERAGE) != 0u && hasDetails(instance);
    mat2x3 labelColor;
    if (isLabelled) labelColor = applyLabels(m, instance, attributes.objectPoint, isFront);
    Appearance appearance = withMaps(m, attributes, wanted);
    if (isLabelled) appearance.material.color = appearance.material.color * labelColor[0] + labelColor[1];
    if (HAS(FEATURE_PBR) && (m.flags & MATERIAL_UNLIT) != 0u) appearance.material.emission = appearance.material.color;
    return appearance;
}

// Returns the tangent for normal mapping, in the instance's space. A projected normal map takes it from the
// projection's axes; otherwise it is the surface's own tangent.
vec4 tangentFor(Material m, Instance instance, Attributes at, vec3 normal) {
    uint slots = m.slots & SLOTS & SLOTS_NORMALS;
    if (!hasDetails(instance) || slots == 0u) return at.tangent;
    uint projection = projectionOf(loadTextureMap(objectTable, scene.firstMap + mapOf(m, 1u << findLSB(slots))));
    if (projection == PROJECTION_UV) return at.tangent;
    Projected axes = projected(at.objectPoint, projection);
    mat3 back = mat3(frameFromInstance(detailsOf(instance)));
    vec3 right = safeNormalize(back * axes.right);
    return vec4(right, dot(cross(normal, right), back * axes.up));
}

// The probability that a ray stops at this surface under the material's alpha mode.
float coverageOf(Material m) {
    if ((m.flags & MATERIAL_MASK) != 0u) return float(m.alpha >= m.alphaCutoff);
    return (m.flags & MATERIAL_BLEND) != 0u ? m.alpha : 1.0;
}
