// Samples a point on the casters: the mirrors, glass and glossy metals that cast caustics. Photons start at these
// points instead of at the lights, so that none is wasted on missing the casters.
#include "geometry/tables.glsl"
#include "light/tables.glsl"

struct CasterPoint {
    Hit hit;
    vec3 position;
    float pdf;         // The density per unit area; 0 if sampling failed.
    uint surrounding;  // The medium around the caster, as an entry of transport/interior.glsl.
};

// Finds the interval of a CDF that contains u by binary search, multiplies `probability` by its width, and rescales u
// to [0, 1). Each record is `rows` texels long, and begins with its `low` and `high`.
uint findStep(uint first, uint count, uint rows, inout float u, inout float probability) {
    for (uint last = first + count - 1u; first < last;) {
        uint middle = (first + last) / 2u;
        bool isBelow = u < uintBitsToFloat(texelFetch(lightTable, int(middle * rows)).y);
        first = isBelow ? first : middle + 1u;
        last = isBelow ? middle : last;
    }
    vec2 range = uintBitsToFloat(texelFetch(lightTable, int(first * rows)).xy);
    probability *= range.y - range.x;
    u = clamp((u - range.x) / (range.y - range.x), 0.0, BELOW_ONE);
    return first;
}

// On an infinite plane, or a triangle much larger than the view, points are concentrated around the camera's point of
// focus. This radius sets the scale of that distribution.
float focusRadius() {
    return 1.5 * frame.halfHeight * max(float(frame.filmSize.x) / float(frame.filmSize.y), 1.0);
}
vec3 focusIn(vec3 point, vec3 normal) {
    vec3 focus = frame.eye + frame.focusDistance * frame.forward;
    return focus - dot(focus - point, normal) * normal;
}
vec3 sampleAroundFocus(vec3 point, vec3 normal, vec2 u) {
    vec3 direction = sampleCosine(u);
    return focusIn(point, normal) + frameAround(normal) * vec3(direction.xy / direction.z * focusRadius(), 0.0);
}
float aroundFocusPdf(vec3 point, vec3 normal) {
    vec3 offset = (point - focusIn(point, normal)) / focusRadius();
    return 1.0 / (PI * square(focusRadius() * (1.0 + dot(offset, offset))));
}

void placeOnTriangle(inout CasterPoint p, mat3 corners, vec2 u) {
    mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 doubleArea = cross(edges[0], edges[1]);
    vec3 normal = safeNormalize(doubleArea);
    float area = 0.5 * dot(normal, doubleArea);
    float focused = area > 16.0 * square(focusRadius()) ? 0.8 : 0.0;
    vec2 weights;
    if (choose(focused, u.x)) {
        vec3 across = cross(normal, sampleAroundFocus(corners[0], normal, u) - corners[0]);
        weights = vec2(dot(edges[1], across), -dot(edges[0], across)) / (2.0 * area);
    } else {
        weights = sampleTriangle(u);
    }
    p.hit.weights = weights;
    p.position = corners[0] + edges * weights;
    bool isInside = weights.x >= 0.0 && weights.y >= 0.0 && weights.x + weights.y <= 1.0;
    p.pdf *= isInside ? mix(1.0 / area, aroundFocusPdf(p.position, normal), focused) : 0.0;
}

CasterPoint sampleCasters(vec2 u) {
    CasterPoint p;
    p.pdf = 1.0;
    Caster caster = loadCaster(lightTable, findStep(scene.firstCaster, scene.casterCount, 2u, u.x, p.pdf));
    Instance instance = instanceAt(caster.instance);
    mat3x4 worldFromObject = worldFromObjectOf(instance);
    p.surrounding = caster.surrounding;
    p.hit = Hit(0.0, caster.instance, scene.firstInstance + caster.instance, vec2(0.0));
    if (HAS(FEATURE_MESHES) && instance.shape == SHAPE_MESH) {
        uint face = findStep(scene.firstCasterFace + caster.firstFace, caster.faceCount, 1u, u.y, p.pdf);
        p.hit.primitive = loadCasterFace(lightTable, face).primitive;
    }
    Primitive primitive = loadPrimitive(primitiveTable, p.hit.primitive);
    if (HAS(FEATURE_SPHERES) && instance.shape == SHAPE_SPHERE) {
        vec3 local = sampleCone(u, 2.0);
        p.position = transformPoint(worldFromObject, local);
        p.pdf /= 4.0 * PI * abs(determinant(mat3(worldFromObject))) *
                 length(transformNormal(objectFromWorldOf(primitive), local));
    } else if (HAS(FEATURE_PLANES) && instance.shape == SHAPE_PLANE) {
        vec3 normal = transformVector(worldFromObject, vec3(0.0, 0.0, 1.0));
        p.position = sampleAroundFocus(transformPoint(worldFromObject, vec3(0.0)), normal, u);
        p.pdf *= aroundFocusPdf(p.position, normal);
    } else {
        mat3 corners = cornersOf(primitive);
        for (int i = 0; i < 3; ++i) corners[i] = transformPoint(worldFromObject, corners[i]);
        placeOnTriangle(p, corners, u);
    }
    return p;
}
