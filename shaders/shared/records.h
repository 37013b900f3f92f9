// The records that shaders read from texture buffers, in the subset that C++ and GLSL share.
// scripts/generate_loaders.py derives a `loadName(table, index)` from each. No member may straddle 16 bytes.

const uint NONE = 0xffffffffu;

// Eight children with 8-bit boxes (Ylitie, Karras and Laine 2017). Each uvec2 holds a byte for each child.
struct BvhNode {
    vec3 origin;
    uint exponentsAndInnerMask;  // bytes: the grid's x, y and z step as a float's exponent; which children are nodes
    uint firstChild;
    uint firstPrimitive;
    uvec2 meta;  // low 5 bits: a primitive's offset, or 24 + a node's slot. High 3: how many, in unary.
    uvec2 lowX;
    uvec2 highX;
    uvec2 lowY;
    uvec2 highY;
    uvec2 lowZ;
    uvec2 highZ;
};

const uint MOST_MESH_MATERIALS = 1u << 24;

// A triangle's corners; or, for any other instance, the three rows of objectFromWorld. A b.w below
// MOST_MESH_MATERIALS tells a triangle: as a float that is zero or next to it, which the others store as -0.
struct Primitive {
    uvec4 a;  // a triangle's w: its index in its mesh
    uvec4 b;  // its mesh's own material index
    uvec4 c;  // its Corners, or NONE
};

const uint SHAPE_TRIANGLE = 0u;
const uint SHAPE_MESH = 1u;
const uint SHAPE_SPHERE = 2u;
const uint SHAPE_PLANE = 3u;

const uint INSTANCE_MESH_MATERIALS = 1u;  // a triangle's own material index counts
const uint INSTANCE_CATCHER = 2u;
const uint INSTANCE_OWNER_SHIFT = 8u;  // the flags' upper bits are its Placement::owner

// Instance i belongs to primitive SceneBlock::firstInstance + i.
struct Instance {
    uint shape;
    uint root;  // of a mesh's tree
    uint material;
    uint flags;
    vec4 worldX;  // the rows of worldFromObject
    vec4 worldY;
    vec4 worldZ;
    uint details;  // or NONE
    uint part;
    uvec2 unused;
};

// As lucida::ObjectDetails.
struct ObjectDetails {
    vec4 frameX;  // the rows of frameFromInstance
    vec4 frameY;
    vec4 frameZ;
    float radius;
    uint firstLabel;
    uint labelCount;
    uint unused;
    float shadowStrength;
    float reflection;
    float roughness;
    float fade;
};

struct Label {
    vec4 right;  // the rows of labelFromFrame; a cylindrical label's origin is on its axis
    vec4 up;
    vec4 outward;
    vec2 size;
    float depth;
    float radius;  // 0: planar
    uint map;
    uint material;  // or NONE
    uvec2 unused;
};

struct Corners {
    uvec3 vertices;
    uint unused;
};

struct Vertex {
    vec3 normal;  // zero on a flat face
    uint unused;
    vec4 uvs;       // two sets
    uvec2 color;    // four halves
    uvec2 tangent;  // four 16-bit snorms, as in glTF; zero if there is none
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
const uint MATERIAL_METALLIC_IN_ROUGHNESS = 1u << 9;  // one map serves both, as in glTF
const uint MATERIAL_UNSEEN = 1u << 10;         // its surface is none, where the index of refraction does not change
const uint MATERIAL_CASTS = 1u << 11;          // caustics: photons go on from it, and are not gathered there
const uint MATERIAL_GLOSSY_CASTER = 1u << 12;  // it casts them where it is a metal below FrameBlock::maxCasterRoughness
const uint MATERIAL_HIDES_FROM_CAMERA = 1u << 13;
const uint MATERIAL_RANK_SHIFT = 24u;  // the top byte orders the solids by their priority from 1; a medium has 0

const float GLOSSY_CASTER_METALLIC = 0.5f;

// A thin sheet that is smoother than this lets light straight through.
const float CLEAR_ROUGHNESS = 0.04f;

struct Material {
    vec3 color;
    uint type;
    vec3 emission;
    uint flags;
    vec3 specularColor;
    float exponent;
    vec3 extinction;  // inside, per unit length
    float ior;
    float roughness;
    float metallic;
    float specular;
    float transmission;
    float alpha;
    float alphaCutoff;
    uint slots;  // a bit for each slot with a texture; their TextureMaps follow in that order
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

const uint MAP_CLAMP = 1u << 0;  // shifted left by one for v, as is MAP_MIRROR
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
    vec3 u;  // the image's u and v, each from (u, v, 1) of the mesh
    float page;
    vec3 v;
    uint flags;
    vec2 size;  // in pixels
    vec2 corner;
};

const uint LIGHT_TRIANGLE = 0u;
const uint LIGHT_SPHERE = 1u;
const uint LIGHT_POINT = 2u;
const uint LIGHT_SUN = 3u;
const uint LIGHT_PLANE = 4u;
const uint LIGHT_SKY = 5u;
const uint LIGHT_AREA = 6u;

const uint LIGHT_MIRRORED = 1u;  // a triangle's b and c are the primitive's third and second corner
const uint LIGHT_INVISIBLE = 2u;
const uint LIGHT_ROUND = 4u;

//             a             b       c
// triangle    its corners, in the world
// point       position      axis    x, y: the cone's falloff is saturate(x cos + y)^2
// sphere      -             axis    as a point
// sun         towards it    -       x: 1 - cos of its angular radius
// plane       normal        point   -
// panel       its middle    half of its width and of its height; it shines along c x b
struct Light {
    vec3 a;
    uint kind;
    vec3 b;
    uint instance;
    vec3 c;
    uint primitive;
    vec3 emission;  // radiance; a point's intensity; a sun's irradiance
    uint doubleSided;
    uint trail;   // the child taken at each level of the tree, two bits each, from the lowest
    float share;  // of a distant light, among those
    uint flags;
    uint piece;
};

// A light may be a piece of its primitive, made by quartering that `level` times. Its corners have the weights
// (corner + sign * (0, 0), (1, 0) and (0, 1)) / 2^level. From the lowest bits: the corner's two numbers, then the
// level.
const uint PIECE_BITS = 12u;
const uint PIECE_INVERTED = 1u << 31;
const uint LOOKUP_QUARTERED = 1u << 31;  // see light/tables.glsl

const uint CLUSTER_LEAF = 1u << 31;
const uint CLUSTER_DOUBLE_SIDED = 1u << 30;

// One of the four children of a node of the light tree. Towards the unit vector w it sends at most
// intensity * saturate(dot(axis, w) + spread).
struct LightCluster {
    vec3 center;
    float radius;
    uvec2 axisAndSpread;  // four halves
    float intensity;
    uint child;  // a node; or CLUSTER_LEAF, CLUSTER_DOUBLE_SIDED and a light
};

// An instance that photons start on. Its share of them runs from `low` to `high`.
struct Caster {
    float low;
    float high;
    uint instance;
    uint surrounding;  // the medium that it stands in, as in transport/interior.glsl
    uint firstFace;    // of a mesh
    uint faceCount;
    uvec2 unused;
};

struct CasterFace {
    float low;
    float high;
    uint primitive;
    uint unused;
};

// One step of a cumulative distribution, with a shortcut into it (Chen and Asau 1974).
struct CdfStep {
    float low;
    float high;
    uvec2 shortcut;  // the first and last step that a u in [i / n, (i + 1) / n) can fall into
};
