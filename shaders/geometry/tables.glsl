// The scene's geometry and materials, as records in texture buffers, and the transforms between their spaces.
#include "math/common.glsl"
#include "shared/bindings.glsl"

uniform usamplerBuffer nodeTable;
uniform usamplerBuffer primitiveTable;
uniform usamplerBuffer cornerTable;
uniform usamplerBuffer vertexTable;
uniform usamplerBuffer objectTable;  // instances, materials, texture maps, object details and labels

struct Ray {
    vec3 origin;
    vec3 direction;
};

struct Hit {
    float distance;
    uint instance;  // NONE for a miss
    uint primitive;
    vec2 weights;  // the barycentric weights of a triangle's second and third corner
};

const Hit MISS = Hit(FAR, NONE, 0u, vec2(0.0));

Instance instanceAt(uint index) {
    return loadInstance(objectTable, index);
}
Material materialAt(uint index) {
    return loadMaterial(objectTable, scene.firstMaterial + index);
}

ObjectDetails detailsOf(Instance instance) {
    return loadObjectDetails(objectTable, scene.firstDetails + instance.details);
}

bool isTriangle(Primitive p) {
    return p.b.w < MOST_MESH_MATERIALS;
}

// A triangle's corners as columns.
mat3 cornersOf(Primitive p) {
    return mat3(uintBitsToFloat(p.a.xyz), uintBitsToFloat(p.b.xyz), uintBitsToFloat(p.c.xyz));
}

// An affine transform is stored as its three rows, so it multiplies a vector from the right.
mat3x4 objectFromWorldOf(Primitive p) {
    return mat3x4(uintBitsToFloat(p.a), uintBitsToFloat(p.b), uintBitsToFloat(p.c));
}
mat3x4 worldFromObjectOf(Instance i) {
    return mat3x4(i.worldX, i.worldY, i.worldZ);
}
vec3 transformPoint(mat3x4 m, vec3 p) {
    return vec4(p, 1.0) * m;
}
vec3 transformVector(mat3x4 m, vec3 v) {
    return v * mat3(m);
}
vec3 transformNormal(mat3x4 inverseMap, vec3 n) {
    return mat3(inverseMap) * n;
}
Ray transformRay(mat3x4 m, Ray ray) {
    return Ray(transformPoint(m, ray.origin), transformVector(m, ray.direction));
}

// A bound on the terms that transformPoint sums, and so on its rounding error.
vec3 transformMagnitude(mat3x4 m, vec3 magnitude) {
    return vec4(magnitude, 1.0) * mat3x4(abs(m[0]), abs(m[1]), abs(m[2]));
}

uint materialIndex(Instance instance, Primitive primitive) {
    bool own = HAS(FEATURE_MESHES) && (instance.flags & INSTANCE_MESH_MATERIALS) != 0u;
    return instance.material + (own ? primitive.b.w : 0u);
}
