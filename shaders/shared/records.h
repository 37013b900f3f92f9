// The records that shaders read from texture buffers, written in the subset of syntax that C++ and GLSL share.
// scripts/generate_loaders.py generates a `loadName(table, index)` function for each struct. No member may straddle a
// 16-byte boundary, and each struct's size must be a multiple of 16 bytes.

const uint NONE = 0xffffffffu;

// A compressed wide BVH node: eight children whose boxes are quantised to 8 bits on a grid that starts at `origin`
// (Ylitie, Karras and Laine 2017). Each uvec2 holds one byte for each child.
struct BvhNode {
    vec3 origin;
    // Bytes 0 to 2 are the float exponents of the grid's x, y and z spacing. Byte 3 marks the children that are inner
    // nodes.
    uint exponentsAndInnerMask;
    uint firstChild;
    uint firstPrimitive;
    // In each byte, the low 5 bits are a leaf's offset from firstPrimitive, or 24 + the slot of an inner node. The high
    // 3 bits are the leaf's number of primitives in unary, or 1 for an inner node.
    uvec2 meta;
    uvec2 lowX;
    uvec2 highX;
    uvec2 lowY;
    uvec2 highY;
    uvec2 lowZ;
    uvec2 highZ;
};

const uint MOST_MESH_MATERIALS = 1u << 24;

// For a triangle, the xyz of a, b and c are its vertices as float bits, and the w components are described below. For
// any other shape, a, b and c are the rows of objectFromWorld.
//
// A triangle is recognised by b.w < MOST_MESH_MATERIALS. Read as floats, those bit patterns are zero or vanishingly
// small, so the other shapes store -0 in place of such a value.
struct Primitive {
    uvec4 a;  // w: the triangle's index in its mesh.
    uvec4 b;  // w: its material index within the mesh. A triangle of no mesh has 0 or STARTS_QUAD.
    uvec4 c;  // w: the index of its Corners, or NONE.
};

// The triangle a, b, c is followed by a triangle a, c, d in the same plane. The low five bits stay 0, since they choose
// a bit of Instance::filteredMaterials.
const uint STARTS_QUAD = 32u;

const uint SHAPE_TRIANGLE = 0u;
const uint SHAPE_MESH = 1u;
const uint SHAPE_SPHERE = 2u;
const uint SHAPE_PLANE = 3u;

const uint INSTANCE_MESH_MATERIALS = 1u;  // Each triangle's material index is added to Instance::material.
const uint INSTANCE_CATCHER = 2u;
const uint INSTANCE_LAMPSHADE = 4u;    // Its materials that only reflect cast caustics: see pack/casters.h.
const uint INSTANCE_OWNER_SHIFT = 8u;  // The flags hold Placement::owner from this bit up.

// Instance i belongs to primitive SceneBlock::firstInstance + i.
struct Instance {
    uint shape;
    uint root;  // The root node of a mesh's BVH.
    uint material;
    uint flags;
    vec4 worldX;  // The three rows of worldFromObject.
    vec4 worldY;
    vec4 worldZ;
    uint details;  // The index of its ObjectDetails, or NONE.
    uint part;
    // Each of these has a bit for the mesh's own material indices, modulo 32. Traversal can so tell without a fetch
    // that most hits need no further look.
    uint filteredMaterials;  // These may let a ray pass unseen, as cut-outs do.
    uint clearMaterials;     // These may let some of a shadow ray's light through.
};

// An object's settings for projected textures, labels and shadow catching; the GPU form of lucida::ObjectDetails.
struct ObjectDetails {
    vec4 frameX;  // The three rows of frameFromInstance.
    vec4 frameY;
    vec4 frameZ;
    float radius;
    uint firstLabel;
    uint labelCount;
    uint unlitBy;  // A bit for each linked light that leaves the instance dark.
    float shadowStrength;
    float reflection;
    float roughness;
    float fade;
};

// An image that is projected onto an object as a decal.
struct Label {
    vec4 right;  // The three rows of labelFromFrame. A cylindrical label's origin is on the cylinder's axis.
    vec4 up;
    vec4 outward;
    vec2 size;
    float depth;
    float radius;  // The cylinder's radius; 0 for a planar label.
    uint map;
    uint material;  // The label's own material, or NONE to change only the surface's colour.
    uvec2 parts;    // The first and the last Instance::part that it is printed on.
};

struct Corners {
    uvec3 vertices;
    uint unused;
};

struct Vertex {
    vec3 normal;  // Zero on a flat-shaded face.
    uint unused;
    vec4 uvs;       // Two sets of texture coordinates.
    uvec2 color;    // RGBA as four half floats.
    uvec2 tangent;  // A glTF tangent as four 16-bit snorms; zero if there is none.
};

const uint MATERIAL_DIFFUSE = 0u;
const uint MATERIAL_PHONG = 1u;
const uint MATERIAL_MIRROR = 2u;
const uint MATERIAL_GLASS = 3u;
const uint MATERIAL_PBR = 4u;
const uint MATERIAL_MEDIUM = 5u;

const uint MATERIAL_DOUBLE_SIDED = 1u << 0;
const uint MATERIAL_CULLED = 1u << 1;
const uint MATERIAL_MASK = 1u << 2;
const uint MATERIAL_BLEND = 1u << 3;
const uint MATERIAL_SCHLICK = 1u << 4;
const uint MATERIAL_SOLID = 1u << 5;
const uint MATERIAL_UNLIT = 1u << 6;
const uint MATERIAL_SPECULAR_GLOSSINESS = 1u << 7;
const uint MATERIAL_TRANSMITS = 1u << 8;
const uint MATERIAL_METALLIC_IN_ROUGHNESS = 1u << 9;  // The roughness map also holds metallic, as in glTF.
// The boundary does not change the index of refraction, so it is a null surface unless another solid adjoins it.
const uint MATERIAL_NULL_SURFACE = 1u << 10;
// The material casts caustics: photons scatter off it, and are neither stored nor gathered on it.
const uint MATERIAL_CASTS = 1u << 11;
// The material casts caustics at points where its metallic value is above GLOSSY_CASTER_METALLIC and its roughness is
// below FrameBlock::maxCasterRoughness.
const uint MATERIAL_GLOSSY_CASTER = 1u << 12;
const uint MATERIAL_HIDES_FROM_CAMERA = 1u << 13;
const uint MATERIAL_STRAIGHT = 1u << 14;       // A thin sheet is clear and untinted, however rough its reflection.
const uint MATERIAL_ONLY_REFLECTS = 1u << 15;  // No light enters it or comes from it.
// In the flags of both a material and a light, these four bits hold the light group.
const uint LIGHT_GROUP_SHIFT = 16u;
// The top byte of the flags is the rank, which orders solids by priority from 1 up. A medium has rank 0.
const uint MATERIAL_RANK_SHIFT = 24u;

const float GLOSSY_CASTER_METALLIC = 0.5f;

// A thin-walled sheet with a roughness below this is clear: the light that it transmits passes straight through.
const float CLEAR_ROUGHNESS = 0.04f;

struct Material {
    vec3 color;
    uint type;
    vec3 emission;
    uint flags;
    vec3 specularColor;
    float exponent;
    vec3 extinction;  // The extinction coefficient of the interior, per unit length.
    float ior;
    float roughness;
    float metallic;
    float specular;
    float transmission;
    float alpha;
    float alphaCutoff;
    uint slots;  // A bit for each SLOT_* with a texture. Their TextureMaps start at firstMap, in bit order.
    uint firstMap;
    vec3 sheenColor;
    float sheenRoughness;
    vec3 diffuseTransmissionColor;
    float diffuseTransmission;
    float clearcoat;
    float clearcoatRoughness;
    float clearcoatNormalScale;
    float normalScale;
    vec2 anisotropyDirection;
    float anisotropy;
    float dispersion;
    float iridescence;
    float iridescenceIor;
    float iridescenceThicknessMin;
    float iridescenceThickness;
    vec3 scatterAlbedo;
    float scatterAnisotropy;
    vec3 subsurfaceExtinction;
    float subsurface;
    float edgeRadius;
    vec3 unused;
};

// In the order of lucida::Slot.
const uint SLOT_COLOR = 1u << 0;
const uint SLOT_OPACITY = 1u << 1;
const uint SLOT_EMISSION = 1u << 2;
const uint SLOT_NORMAL = 1u << 3;
const uint SLOT_ROUGHNESS = 1u << 4;
const uint SLOT_METALLIC = 1u << 5;
const uint SLOT_SPECULAR = 1u << 6;
const uint SLOT_SPECULAR_COLOR = 1u << 7;
const uint SLOT_SPECULAR_GLOSSINESS = 1u << 8;
const uint SLOT_TRANSMISSION = 1u << 9;
const uint SLOT_DIFFUSE_TRANSMISSION = 1u << 10;
const uint SLOT_DIFFUSE_TRANSMISSION_COLOR = 1u << 11;
const uint SLOT_CLEARCOAT = 1u << 12;
const uint SLOT_CLEARCOAT_ROUGHNESS = 1u << 13;
const uint SLOT_CLEARCOAT_NORMAL = 1u << 14;
const uint SLOT_SHEEN_COLOR = 1u << 15;
const uint SLOT_SHEEN_ROUGHNESS = 1u << 16;
const uint SLOT_ANISOTROPY = 1u << 17;
const uint SLOT_IRIDESCENCE = 1u << 18;
const uint SLOT_IRIDESCENCE_THICKNESS = 1u << 19;
const uint SLOT_BUMP = 1u << 20;

const uint MAP_CLAMP = 1u << 0;  // This and MAP_MIRROR are for u. Shifted left by one, they are for v.
const uint MAP_MIRROR = 1u << 2;
const uint MAP_NEAREST = 1u << 4;
const uint MAP_SECOND_UVS = 1u << 5;
const uint MAP_PROJECTION_SHIFT = 6u;
const uint MAP_ATLAS_SHIFT = 9u;

// In the order of lucida::MapProjection.
const uint PROJECTION_UV = 0u;
const uint PROJECTION_BOX = 1u;
const uint PROJECTION_PLANAR = 2u;
const uint PROJECTION_CYLINDRICAL = 3u;
const uint PROJECTION_SPHERICAL = 4u;

const uint ATLAS_SRGB = 0u;
const uint ATLAS_BYTES = 1u;
const uint ATLAS_SHORTS = 2u;
const uint ATLAS_HALVES = 3u;
const uint ATLAS_COUNT = 4u;

struct TextureMap {
    vec3 u;  // The image coordinates are dot(u, p) and dot(v, p), where p is the mesh's (u, v, 1).
    float page;
    vec3 v;
    uint flags;
    vec2 size;    // The image's size in texels.
    vec2 corner;  // The image's position on its page of the atlas, in texels.
};

const uint LIGHT_TRIANGLE = 0u;
const uint LIGHT_SPHERE = 1u;
const uint LIGHT_POINT = 2u;
const uint LIGHT_SUN = 3u;
const uint LIGHT_PLANE = 4u;
const uint LIGHT_SKY = 5u;
const uint LIGHT_AREA = 6u;

const uint LIGHT_MIRRORED = 1u;  // A triangle light's b and c are swapped relative to its primitive.
const uint LIGHT_INVISIBLE = 2u;
const uint LIGHT_ROUND = 4u;
const uint LIGHT_HAS_IMAGE = 8u;    // Light::piece is then the TextureMap of a profile, or of an area light's map.
const uint LIGHT_LINK_SHIFT = 20u;  // From this bit up: 1 plus the light's bit in ObjectDetails::unlitBy, or 0.

// The meaning of a, b and c depends on the kind of light. All positions and directions are in world space.
//   triangle  a, b and c are its vertices.
//   point     a is its position and b its spot axis. The spot falloff is saturate(c.x * cos + c.y)^2.
//             With a profile, b is its nadir, and c.z the angle of its 0 degree plane in frameAround(b).
//   sphere    b and c are as for a point light. The shape comes from the instance.
//   sun       a points towards it, and c.x is 1 - cos of its angular radius.
//   plane     a is its normal, and b a point on it.
//   area      a is its centre, and b and c span half its width and height. It emits along cross(c, b).
struct Light {
    vec3 a;
    uint kind;
    vec3 b;
    uint instance;
    vec3 c;
    uint primitive;
    vec3 emission;  // Radiance, except that a point light has intensity and a sun has irradiance.
    uint doubleSided;
    uint trail;   // Its path through the light tree: two bits for the child at each level, lowest first.
    float share;  // For a distant light, the probability of choosing it among the distant lights.
    uint flags;
    uint piece;
};

// A triangle light may be one piece of its primitive, made by splitting that into four, `level` times over. The piece's
// vertices have the barycentric coordinates (corner + sign * p) / 2^level, for p = (0, 0), (1, 0) and (0, 1). From its
// lowest bit, Light::piece holds corner.x and corner.y in PIECE_BITS each, and then the level. The sign is -1 if
// PIECE_INVERTED is set.
const uint PIECE_BITS = 12u;
const uint PIECE_INVERTED = 1u << 31;
const uint LOOKUP_QUARTERED = 1u << 31;  // See lightLookup in light/tables.glsl.

const uint CLUSTER_LEAF = 1u << 31;
const uint CLUSTER_DOUBLE_SIDED = 1u << 30;

// One of the four children of a light tree node. Its intensity towards the unit vector w is at most intensity *
// saturate(dot(axis, w) + spread).
struct LightCluster {
    vec3 center;
    float radius;
    uvec2 axisAndSpread;  // Four half floats.
    float intensity;
    uint child;  // A node's index, or a light's index with CLUSTER_LEAF and possibly CLUSTER_DOUBLE_SIDED.
};

// A node of the tree in which rays find area lights. The nodes are listed depth first, so it needs no stack.
struct AreaBox {
    vec3 low;
    uint end;  // The index just past the nodes below this one.
    vec3 high;
    uint light;  // NONE for an inner node.
};

// What multiplies the light of a group.
struct GroupMix {
    vec3 factor;
    uint unused;
};

// An instance that casts caustics, on which photons start. `low` and `high` are its interval in the CDF over casters.
struct Caster {
    float low;
    float high;
    uint instance;
    uint surrounding;  // The medium around it, as an entry of transport/interior.glsl.
    uint firstFace;    // For a mesh, the start of its range of CasterFaces.
    uint faceCount;
    uvec2 unused;
};

// A triangle of a mesh caster, with its interval in the CDF over that mesh's area.
struct CasterFace {
    float low;
    float high;
    uint primitive;
    uint unused;
};

// Interval i of a CDF with n intervals, together with entry i of a guide table that speeds up the search (Chen and Asau
// 1974).
struct CdfStep {
    float low;
    float high;
    uvec2 shortcut;  // The first and last interval that a u in [i / n, (i + 1) / n) can fall into.
};
