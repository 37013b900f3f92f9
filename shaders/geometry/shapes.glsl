// Ray tests. Distances are in lengths of the ray's direction, so they are the same in every space.
#include "geometry/tables.glsl"

// A ray, with what the box and triangle tests would otherwise work out each time.
struct PreparedRay {
    vec3 origin;
    vec3 inverse;  // of the direction
    vec2 shear;    // the other two components of the direction, over its largest
    bool alongX;   // which the largest is
    bool alongY;
};

// Turns the axes so that the ray's largest component comes last.
vec3 rayAxes(PreparedRay ray, vec3 v) {
    return ray.alongX ? v.yzx : ray.alongY ? v.zxy : v;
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

// Watertight (Woop, Benthin and Wald 2013): neighbours compute their common edge's function from the same numbers,
// and `precise` keeps it exactly opposite. Returns the distance, not positive for a miss.
float intersectTriangle(PreparedRay ray, mat3 corners, out vec2 weights, out bool isFront) {
    vec3 a = project(ray, corners[0]);
    vec3 b = project(ray, corners[1]);
    vec3 c = project(ray, corners[2]);
    precise vec3 edges = vec3(b.x, c.x, a.x) * vec3(c.y, a.y, b.y) - vec3(b.y, c.y, a.y) * vec3(c.x, a.x, b.x);
    float area = sumOf(edges);
    bool inside = (minOf(edges) >= 0.0 || maxOf(edges) <= 0.0) && area != 0.0;
    float perUnit = rayAxes(ray, ray.inverse).z;
    edges *= 1.0 / area;
    weights = edges.yz;
    isFront = (area < 0.0) != (perUnit < 0.0);
    return inside ? dot(edges, vec3(a.z, b.z, c.z)) * perUnit : 0.0;
}

// The unit sphere's nearest hit, or 0. Its front counts only beyond `near`. The discriminant comes from the point of
// closest approach, which keeps a small, far sphere round (Haines et al. 2019).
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

// The plane z = 0.
float intersectPlane(Ray ray, out bool isFront) {
    isFront = ray.origin.z > 0.0;
    return ray.direction.z != 0.0 ? -ray.origin.z / ray.direction.z : 0.0;
}
