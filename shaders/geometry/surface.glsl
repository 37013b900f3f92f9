// Turns a hit into a surface point: its position, a bound on that position's rounding error, its shading frame and its
// textured material.
#include "geometry/appearance.glsl"

struct Surface {
    vec3 position;
    vec3 normal;  // The geometric normal, on the side that the ray came from.
    bool isFront;
    bool catchesShadows;
    bool isLampshade;
    float clearance;  // The offset along the normal that keeps a new ray from hitting this surface again.
    vec3 bulge;       // The offset to the smooth surface that the vertex normals imply.
    mat3 shading;     // The shading frame: tangent, bitangent and normal, on the ray's side.
    vec3 coatNormal;
    vec3 smoothNormal;  // That of the vertices, on the ray's side, before maps or any bending.
    Material material;
    uint materialIndex;
};

// A bound on the rounding error of computing a hit point and of intersecting a ray that starts there, relative to the
// magnitudes of the numbers involved.
const float CLEARANCE = 4.0 * ULP;

// The shadow terminator fix of Hanika 2021: lifts the point onto the tangent plane of each vertex that it lies below,
// and blends the three offsets by the barycentric weights.
vec3 bulgeAt(vec3 point, mat3 corners, mat3 normals, vec3 weights, float side) {
    vec3 heights = vec3(dot(corners[0] - point, normals[0]), dot(corners[1] - point, normals[1]),
                        dot(corners[2] - point, normals[2]));
    return normals * (weights * side * max(side * heights, 0.0));
}

// Bends a shading normal just enough for the mirror direction to stay above the geometric surface. Without this,
// silhouettes turn black (Keller et al. 2017).
vec3 facingNormal(vec3 shading, vec3 geometric, vec3 wo) {
    vec3 reflected = reflect(-wo, shading);
    float least = min(0.01, 0.9 * dot(wo, geometric));
    float height = dot(reflected, geometric);
    if (height >= least && dot(wo, shading) > 0.0) return shading;
    vec3 halfway = wo + normalize(reflected + max(least - height, 0.0) * geometric + ULP * geometric);
    return dot(halfway, halfway) > 1e-8 ? normalize(halfway) : geometric;
}

// Returns an orthonormal frame with `normal` as its z axis, and its x axis as close to `tangent` as possible.
mat3 frameAlong(vec3 normal, vec3 tangent) {
    vec3 y = cross(normal, tangent);
    if (dot(y, y) < 1e-10) return frameAround(normal);
    y = normalize(y);
    return mat3(cross(y, normal), y, normal);
}

// Returns glTF's tangent space in world coordinates. If the surface has no tangent, the direction of the lines of
// latitude around the object's Y axis is used.
mat3 tangentSpace(mat3x4 worldFromObject, vec3 objectNormal, vec4 tangent, vec3 normal) {
    vec3 along = dot(tangent.xyz, tangent.xyz) > 1e-6 ? tangent.xyz : vec3(objectNormal.z + 1e-9, 0.0, -objectNormal.x);
    mat3 axes = frameAlong(normal, safeNormalize(transformVector(worldFromObject, along)));
    vec3 across = transformVector(worldFromObject, cross(objectNormal, along)) * signOf(tangent.w);
    axes[1] *= signOf(dot(axes[1], across));
    return axes;
}

void orientShading(inout Surface s, mat3 tangents, Appearance appearance, vec3 wo) {
    const bool mapped = (SLOTS & SLOTS_NORMALS) != 0u;
    vec3 normal = s.normal;
    s.coatNormal = normal;
    if (HAS(FEATURE_NORMALS) || mapped) {
        float side = signOf(dot(tangents[2], s.normal));  // Some files' normals disagree with their winding.
        normal = facingNormal(side * (mapped ? normalize(tangents * appearance.bump) : tangents[2]), s.normal, wo);
        s.coatNormal =
            facingNormal(side * (mapped ? normalize(tangents * appearance.coatBump) : tangents[2]), s.normal, wo);
    }
    bool stretched = HAS(FEATURE_ANISOTROPY) && appearance.material.anisotropy > 0.0;
    s.shading = stretched ? frameAlong(normal, tangents * vec3(appearance.material.anisotropyDirection, 0.0))
                          : frameAround(normal);
}

Surface surfaceAt(Ray ray, Hit hit) {
    Instance instance = instanceAt(hit.instance);
    Primitive primitive = loadPrimitive(primitiveTable, hit.primitive);
    const bool transforms = (HAS(FEATURE_MESHES) || HAS(FEATURE_SPHERES) || HAS(FEATURE_PLANES));
    bool isPlaced = transforms && instance.shape != SHAPE_TRIANGLE;
    mat3x4 worldFromObject = isPlaced ? worldFromObjectOf(instance) : mat3x4(1.0);
    mat3x4 objectFromWorld =
        isPlaced ? objectFromWorldOf(loadPrimitive(primitiveTable, scene.firstInstance + hit.instance)) : mat3x4(1.0);

    // The point is reconstructed on the shape, because the error of origin + distance * direction grows with the length
    // of the ray.
    mat3 corners = cornersOf(primitive);
    mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 point = corners[0] + edges * hit.weights;
    vec3 normal = cross(edges[0], edges[1]);
    vec3 extent = max(abs(edges[0]), abs(edges[1]));
    vec3 reached = transformPoint(objectFromWorld, ray.origin + hit.distance * ray.direction);
    if (HAS(FEATURE_SPHERES) && instance.shape == SHAPE_SPHERE) {
        point = normal = normalize(reached);
        extent = vec3(0.0);
    } else if (HAS(FEATURE_PLANES) && instance.shape == SHAPE_PLANE) {
        point = vec3(reached.xy, 0.0);
        normal = vec3(0.0, 0.0, 1.0);
        extent = vec3(0.0, 0.0, 1e-12);
    }
    normal = safeNormalize(normal);

    Surface s;
    s.catchesShadows = (instance.flags & INSTANCE_CATCHER) != 0u;
    s.position = transformPoint(worldFromObject, point);
    vec3 gradient = transformNormal(objectFromWorld, normal);
    float perGradient = inversesqrt(dot(gradient, gradient));
    s.isFront = dot(gradient, ray.direction) < 0.0;
    s.normal = (s.isFront ? perGradient : -perGradient) * gradient;
    // Only the component of the rounding error along the normal matters (van Antwerpen 2023).
    float objectError = maxOf(extent) + dot(abs(normal), transformMagnitude(objectFromWorld, abs(s.position)));
    float worldError = isPlaced ? dot(abs(s.normal), transformMagnitude(worldFromObject, abs(point))) : 0.0;
    s.clearance = CLEARANCE * (objectError * perGradient + worldError);

    Attributes attributes = attributesAt(instance, primitive, hit.weights, s.position);
    vec3 weights = allWeights(hit.weights);
    vec3 blended = attributes.normals * weights;
    bool isSmooth = HAS(FEATURE_NORMALS) && dot(blended, blended) > 1e-8;
    vec3 smoothNormal = isSmooth ? blended : normal;
    float side = (s.isFront ? 1.0 : -1.0) * signOf(dot(smoothNormal, normal));
    s.bulge = isSmooth ? transformVector(worldFromObject, bulgeAt(point, corners, attributes.normals, weights, side))
                       : vec3(0.0);

    Appearance appearance = appearanceAt(instance, primitive, attributes, s.isFront, ~0u);
    s.material = appearance.material;
    s.isLampshade = HAS(FEATURE_CAUSTICS) && (instance.flags & INSTANCE_LAMPSHADE) != 0u &&
                    (s.material.flags & (MATERIAL_ONLY_REFLECTS | MATERIAL_CASTS)) == MATERIAL_ONLY_REFLECTS;
    s.materialIndex = materialIndex(instance, primitive);
    vec3 worldNormal = normalize(transformNormal(objectFromWorld, smoothNormal));
    s.smoothNormal = side * worldNormal;
    vec4 tangent = tangentFor(appearance.material, instance, attributes, smoothNormal);
    orientShading(s, tangentSpace(worldFromObject, smoothNormal, tangent, worldNormal), appearance, -ray.direction);
    return s;
}

// Returns the origin for a ray that leaves along `direction`. A reflected ray starts on the viewer's side even if the
// shading normal sends it below the geometry, so that light cannot leak through. At grazing angles the origin also
// moves by the bulge, which keeps the facets of a smooth-shaded mesh from shadowing each other.
vec3 rayOrigin(Surface s, vec3 direction) {
    if ((s.material.flags & MATERIAL_TRANSMITS) != 0u && dot(direction, s.shading[2]) < 0.0)
        return s.position - s.clearance * s.normal;
    float grazing = HAS(FEATURE_NORMALS) ? saturate(1.0 - 4.0 * dot(direction, s.normal)) : 0.0;
    return s.position + s.clearance * s.normal + grazing * s.bulge;
}
