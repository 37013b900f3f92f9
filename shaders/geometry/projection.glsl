// Computes texture coordinates from a point's position in its object's frame instead of from UVs. Projected textures
// (box, planar, cylindrical and spherical) and labels use these.
#include "geometry/tables.glsl"
#include "math/sequence.glsl"

// A surface point in its object's frame.
struct ObjectPoint {
    vec3 point;
    vec3 normal;   // The normal of the front face.
    float radius;  // The radius of a cylindrical projection.
    float noise;   // A hash of the point, in [0, 1). Random choices made with it replace blending.
};

const ObjectPoint NO_OBJECT_POINT = ObjectPoint(vec3(0.0), vec3(0.0, 0.0, 1.0), 1.0, 0.0);

mat3x4 frameFromInstance(ObjectDetails d) {
    return mat3x4(d.frameX, d.frameY, d.frameZ);
}

// `point` and `normal` are given in the instance's space.
ObjectPoint objectPointOf(ObjectDetails d, vec3 point, vec3 normal) {
    mat3 rows = mat3(frameFromInstance(d));
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    uvec3 bits = floatBitsToUint(point);
    return ObjectPoint(transformPoint(frameFromInstance(d), point),
                       safeNormalize(normal * cofactors) * signOf(dot(rows[0], cofactors[0])), d.radius,
                       unitFloat(hash(hash(hash(bits.x), bits.y), bits.z)));
}

// Projected 2D coordinates in the object's units of length, and the directions in which the two coordinates increase.
struct Projected {
    vec2 place;
    vec3 right;
    vec3 up;
};

// Returns the axis of the box side that the normal faces. Between sides it chooses at random, with weights of
// normal^16, so that the samples average to a triplanar blend.
vec3 boxSide(ObjectPoint objectPoint) {
    vec3 weights = objectPoint.normal * objectPoint.normal;
    weights *= weights;
    weights *= weights;
    weights *= weights;
    return choose(vec4(weights / sumOf(weights), 0.0), objectPoint.noise).xyz * sign(objectPoint.normal);
}

Projected projected(ObjectPoint objectPoint, uint projection) {
    vec3 p = objectPoint.point;
    if (projection <= PROJECTION_PLANAR) {
        vec3 side = projection == PROJECTION_BOX ? boxSide(objectPoint) : vec3(0.0, 0.0, 1.0);
        vec3 up = side.y == 0.0 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, -side.y);
        return Projected(vec2(dot(p, cross(up, side)), dot(p, up)), cross(up, side), up);
    }
    float azimuth = atan(p.x, p.z + 1e-30);
    vec3 right = vec3(p.z + 1e-12, 0.0, -p.x);
    if (projection == PROJECTION_CYLINDRICAL)
        return Projected(vec2(azimuth * objectPoint.radius, p.y), right, vec3(0.0, 1.0, 0.0));
    return Projected(length(p) * vec2(azimuth, atan(p.y, length(p.xz) + 1e-30)), right, cross(p, right));
}

// Returns the point's coordinates in the label's image, which are outside [0, 1] if the label does not cover it.
// `normal` is the normal of the side being viewed.
vec2 placeOnLabel(Label label, vec3 point, vec3 normal) {
    mat3x4 labelFromFrame = mat3x4(label.right, label.up, label.outward);
    vec3 p = transformPoint(labelFromFrame, point);
    vec3 n = transformVector(labelFromFrame, normal);
    if (label.radius > 0.0) {
        n.z = dot(n.xz, p.xz) / length(p.xz);
        p.xz = vec2(atan(p.x, p.z) * label.radius, length(p.xz) - label.radius);
    }
    return n.z > 1e-3 && abs(p.z) <= label.depth ? 0.5 + vec2(p.x, -p.y) / label.size : vec2(-1.0);
}
