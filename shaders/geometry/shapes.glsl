// Ray intersection tests for triangles, spheres and planes. Distances are in multiples of the ray's direction vector,
// which need not have unit length, so they stay the same when the ray is transformed to another space.
#include "geometry/tables.glsl"

// A ray with the values that the box and triangle tests need precomputed.
struct PreparedRay {
    vec3 origin;
    vec3 inverse;  // The reciprocal of the direction.
    vec2 shear;    // The direction's two smaller components divided by its largest.
    bool alongX;   // Whether the largest component is x; alongY likewise. If neither is set, it is z.
    bool alongY;
};

// Permutes the components of v so that the ray's dominant axis comes last. Nested conditions would become branches.
vec3 rayAxes(PreparedRay ray, vec3 v) {
    return mix(mix(v, v.zxy, bvec3(ray.alongY)), v.yzx, bvec3(ray.alongX));
}

PreparedRay prepare(Ray ray) {
    vec3 size = abs(ray.direction);
    float largest = maxOf(size);
    PreparedRay prepared;
    prepared.origin = ray.origin;
    prepared.inverse = 1.0 / mix(ray.direction, vec3(1e-12 * largest), lessThan(size, vec3(1e-12 * largest)));
    prepared.alongX = size.x == largest;
    prepared.alongY = size.y == largest;
    vec3 turned = rayAxes(prepared, ray.direction);
    prepared.shear = turned.xy / turned.z;
    return prepared;
}

vec3 project(PreparedRay ray, vec3 corner) {
    precise vec3 v = rayAxes(ray, corner - ray.origin);
    precise vec2 sheared = v.xy - ray.shear * v.z;
    return vec3(sheared, v.z);
}

// Twice the signed area between the ray and each edge of a projected triangle. Adjacent triangles compute that of
// their shared edge from the same numbers, and `precise` keeps the two results exactly opposite.
vec3 edgeFunctions(vec3 a, vec3 b, vec3 c) {
    precise vec3 edges = vec3(b.x, c.x, a.x) * vec3(c.y, a.y, b.y) - vec3(b.y, c.y, a.y) * vec3(c.x, a.x, b.x);
    return edges;
}
bool enclosesRay(vec3 edges) {
    return (minOf(edges) >= 0.0 || maxOf(edges) <= 0.0) && sumOf(edges) != 0.0;
}

// Returns the distance to a projected triangle, given its edge functions and the depths of its corners.
float distanceOf(PreparedRay ray, vec3 edges, vec3 depths, out vec2 weights, out bool isFront) {
    float area = sumOf(edges);
    bool inside = enclosesRay(edges);
    float perUnit = rayAxes(ray, ray.inverse).z;
    edges *= 1.0 / area;
    weights = edges.yz;
    isFront = (area < 0.0) != (perUnit < 0.0);
    return inside ? dot(edges, depths) * perUnit : 0.0;
}

// The watertight test of Woop, Benthin and Wald 2013. Returns the distance, which is zero or negative for a miss.
float intersectTriangle(PreparedRay ray, mat3 corners, out vec2 weights, out bool isFront) {
    vec3 a = project(ray, corners[0]);
    vec3 b = project(ray, corners[1]);
    vec3 c = project(ray, corners[2]);
    return distanceOf(ray, edgeFunctions(a, b, c), vec3(a.z, b.z, c.z), weights, isFront);
}

// Tests the triangle a, b, c and, if `isQuad`, also a, c, d, which must lie in the same plane. A ray then hits at most
// one of the two, and `isSecond` tells which the results are for. They are the same as those of intersectTriangle.
float intersectQuad(PreparedRay ray, mat3 abc, vec3 fourth, bool isQuad, out bool isSecond, out vec2 weights,
                    out bool isFront) {
    vec3 a = project(ray, abc[0]);
    vec3 b = project(ray, abc[1]);
    vec3 c = project(ray, abc[2]);
    vec3 d = project(ray, fourth);
    vec3 edges = edgeFunctions(a, b, c);
    isSecond = isQuad && !enclosesRay(edges);
    edges = mix(edges, edgeFunctions(a, c, d), bvec3(isSecond));
    return distanceOf(ray, edges, mix(vec3(a.z, b.z, c.z), vec3(a.z, c.z, d.z), bvec3(isSecond)), weights, isFront);
}

// Returns the distance to the nearest hit on the unit sphere, which is zero or negative for a miss. A front-face hit
// counts only beyond `near`. The discriminant is computed from the point of closest approach, which stays accurate for
// a small, distant sphere (Haines et al. 2019).
float intersectSphere(Ray ray, float near, out bool isFront) {
    float perLengthSquared = 1.0 / dot(ray.direction, ray.direction);
    float middle = -dot(ray.origin, ray.direction) * perLengthSquared;
    vec3 closest = ray.origin + middle * ray.direction;
    float discriminant = 1.0 - dot(closest, closest);
    float outside = dot(ray.origin, ray.origin) - 1.0;
    float larger = middle + signOf(middle) * safeSqrt(discriminant * perLengthSquared);
    float smaller = outside * perLengthSquared / larger;
    isFront = outside > 0.0 && smaller > near;
    return discriminant > 0.0 ? (isFront ? smaller : max(smaller, larger)) : 0.0;
}

// Intersects the plane z = 0, whose front faces +Z.
float intersectPlane(Ray ray, out bool isFront) {
    isFront = ray.origin.z > 0.0;
    return ray.direction.z != 0.0 ? -ray.origin.z / ray.direction.z : 0.0;
}
