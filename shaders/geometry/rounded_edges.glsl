// Shades sharp edges as if they were rounded. The BVH is searched for the faces of the same mesh, or the same shape,
// that pass within the material's edge radius, and the normal leans toward theirs as they come nearer. Unlike probing
// with rays, that has no noise, and like it, it does not care whether faces share vertices or cut through each other.
#include "geometry/surface.glsl"
#include "geometry/wide_node.glsl"

const float SHARP_EDGE_COSINE = 0.87;  // Faces that differ by less than 30 degrees are of one smooth surface.
const uint MOST_EDGE_STEPS = 400u;     // This bounds the search where the radius spans very many triangles.

// The face across an edge, at its nearest point.
struct FaceAcross {
    float nearness;  // From 0 at the edge radius to 1 on the edge.
    vec3 normal;
    uint primitive;
    vec2 weights;
};

// The barycentric weights of the point on a triangle's outline or inside it that is nearest to the origin.
vec2 nearestOnTriangle(mat3 corners) {
    mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 normal = cross(edges[0], edges[1]);
    vec3 across = cross(corners[0], normal) / dot(normal, normal);
    vec2 weights = vec2(dot(edges[1], across), -dot(edges[0], across));
    if (minOf(allWeights(weights)) >= 0.0) return weights;
    float least = FAR;
    for (int i = 0; i < 3; ++i) {
        vec3 side = corners[(i + 1) % 3] - corners[i];
        float along = saturate(-dot(corners[i], side) / dot(side, side));
        float distance = length(corners[i] + along * side);
        if (distance < least)
            weights = i == 0 ? vec2(along, 0.0) : i == 1 ? vec2(1.0 - along, along) : vec2(0.0, 1.0 - along);
        least = min(least, distance);
    }
    return weights;
}

// `corners` are relative to the shaded point, in edge radii. `own` is the normal of that point's front.
FaceAcross faceAcross(mat3 corners, vec3 own, float winding, uint primitive) {
    vec3 normal = winding * safeNormalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    vec2 weights = nearestOnTriangle(corners);
    vec3 nearest = corners * allWeights(weights);
    // The far side of a thin wall is near too, but it does not come up to this face's plane.
    float nearness = saturate(1.0 - length(nearest)) * saturate(1.0 - 2.0 * abs(dot(nearest, own)));
    float cosine = dot(normal, own);
    return FaceAcross(cosine < SHARP_EDGE_COSINE && cosine > -0.95 ? nearness : 0.0, normal, primitive, weights);
}

// Keeps the two nearest faces that differ from each other, as at the corner of a box.
void keepNearest(inout FaceAcross first, inout FaceAcross second, FaceAcross offer) {
    bool isLikeFirst = dot(offer.normal, first.normal) > SHARP_EDGE_COSINE;
    if (offer.nearness > first.nearness) {
        if (!isLikeFirst) second = first;
        first = offer;
    } else if (!isLikeFirst && offer.nearness > second.nearness) {
        second = offer;
    }
}

// What a face adds to the normal. A curved face adds its smooth normal, so that its facets do not show.
vec3 pullOf(FaceAcross face, Instance instance, mat3x4 objectFromWorld) {
    if (face.nearness == 0.0) return vec3(0.0);
    vec3 blended = vertexAttributes(instance, loadPrimitive(primitiveTable, face.primitive), face.weights).normals *
                   allWeights(face.weights);
    vec3 normal = dot(blended, blended) > 1e-8 ? safeNormalize(transformNormal(objectFromWorld, blended)) : face.normal;
    return normal * signOf(dot(normal, face.normal)) * face.nearness * sqrt(face.nearness);
}

void roundEdges(inout Surface s, Hit hit, vec3 wo) {
    float radius = s.material.edgeRadius;
    if (!HAS(FEATURE_ROUNDED_EDGES) || radius == 0.0) return;
    Instance instance = instanceAt(hit.instance);
    if (instance.shape > SHAPE_MESH) return;
    bool isMesh = instance.shape == SHAPE_MESH;
    mat3x4 worldFromObject = isMesh ? worldFromObjectOf(instance) : mat3x4(1.0);
    mat3x4 objectFromWorld =
        isMesh ? objectFromWorldOf(loadPrimitive(primitiveTable, scene.firstInstance + hit.instance)) : mat3x4(1.0);
    vec3 point = transformPoint(objectFromWorld, s.position);
    vec3 reach =
        radius * vec3(length(objectFromWorld[0].xyz), length(objectFromWorld[1].xyz), length(objectFromWorld[2].xyz));
    float winding = signOf(determinant(mat3(worldFromObject) / maxOf(abs(worldFromObject[0].xyz))));
    float side = s.isFront ? 1.0 : -1.0;

    FaceAcross first = FaceAcross(0.0, vec3(0.0), 0u, vec2(0.0));
    FaceAcross second = first;
    Group waiting[STACK_SIZE];
    int depth = 0;
    Group nodes = rootGroup(isMesh ? instance.root : scene.root);
    Group primitives = NO_GROUP;
    for (uint steps = 0u; steps < MOST_EDGE_STEPS && (hasNodes(nodes) || primitives.bits != 0u); ++steps) {
        if (primitives.bits == 0u) {
            BvhNode node = loadBvhNode(nodeTable, takeNearestNode(nodes, 0u));
            if (hasNodes(nodes)) waiting[depth++] = nodes;
            testNode(node, point - reach, point + reach, nodes, primitives);
            if (!hasNodes(nodes) && depth > 0) nodes = waiting[--depth];
        }
        if (primitives.bits == 0u) continue;
        uint index = primitives.first + uint(findLSB(primitives.bits));
        primitives.bits &= primitives.bits - 1u;
        Primitive primitive = loadPrimitive(primitiveTable, index);
        bool isOwn =
            isMesh || (isTriangle(primitive) &&
                       (instanceAt(index - scene.firstInstance).flags ^ instance.flags) >> INSTANCE_OWNER_SHIFT == 0u);
        mat3 corners = transpose(mat3(worldFromObject)) * (cornersOf(primitive) - mat3(point, point, point)) / radius;
        if (isOwn) keepNearest(first, second, faceAcross(corners, side * s.normal, winding, index));
    }
    if (dot(first.normal, second.normal) > SHARP_EDGE_COSINE) second.nearness = 0.0;
    vec3 pull = side * (pullOf(first, instance, objectFromWorld) + pullOf(second, instance, objectFromWorld));
    if (pull == vec3(0.0) || !isFinite(pull)) return;
    s.shading = frameAlong(facingNormal(normalize(s.shading[2] + pull), s.normal, wo), s.shading[0]);
    s.coatNormal = facingNormal(normalize(s.coatNormal + pull), s.normal, wo);
}
