// Sampling each kind of light from a point, with the matching density.
#include "geometry/shapes.glsl"
#include "geometry/surface.glsl"
#include "light/tables.glsl"

// KHR_lights_punctual's cone; 1 for a light without one. `direction` points at the light.
float coneFalloff(Light light, vec3 direction) {
    return square(saturate(light.c.y - light.c.x * dot(light.b, direction)));
}

LightSample samplePoint(Light light, vec3 from) {
    vec3 offset = light.a - from;
    float distanceSquared = dot(offset, offset);
    if (distanceSquared == 0.0) return NO_LIGHT;
    vec3 direction = normalize(offset);
    vec3 end = light.a - 2.0 * CLEARANCE * maxOf(abs(light.a)) * direction;  // it may sit right on a wall
    return LightSample(direction, end, false, light.emission * coneFalloff(light, direction) / distanceSquared, 1.0,
                       true);
}

// Uniform over the disc, so that a facing surface receives the same irradiance at any size.
vec3 sunRadiance(Light sun) {
    return sun.emission / (PI * sun.c.x * (2.0 - sun.c.x));
}

LightSample sampleSun(Light sun, vec2 u) {
    if (sun.c.x == 0.0) return LightSample(sun.a, vec3(0.0), true, sun.emission, 1.0, true);
    return LightSample(frameAround(sun.a) * sampleCone(u, sun.c.x), vec3(0.0), true, sunRadiance(sun), conePdf(sun.c.x),
                       false);
}

// A panel is sampled by area. Its density, for a ray along the unit `direction` that meets its front at `distance`:
float areaLightPdf(Light light, vec3 direction, float distance) {
    float area = ((light.flags & LIGHT_ROUND) != 0u ? PI : 4.0) * dot(direction, cross(light.b, light.c));
    return area > 0.0 ? distance * distance / area : 0.0;
}

LightSample sampleAreaLight(Light light, vec3 from, vec2 u) {
    vec3 point =
        light.a + mat2x3(light.b, light.c) * ((light.flags & LIGHT_ROUND) != 0u ? sampleDisc(u) : 2.0 * u - 1.0);
    float distance = length(point - from);
    if (distance == 0.0) return NO_LIGHT;
    vec3 direction = (point - from) / distance;
    vec3 end = point - 4.0 * CLEARANCE * (distance + maxOf(abs(point))) * direction;  // it may lie right on a wall
    return LightSample(direction, end, false, light.emission, areaLightPdf(light, direction, distance), false);
}

// The distance at which a ray meets its front, or 0.
float intersectAreaLight(Light light, Ray ray) {
    vec3 back = cross(light.b, light.c);
    float distance = dot(light.a - ray.origin, back) / dot(ray.direction, back);
    vec3 offset = ray.origin + distance * ray.direction - light.a;
    vec2 place = abs(offset * mat2x3(light.b / dot(light.b, light.b), light.c / dot(light.c, light.c)));
    bool isInside = ((light.flags & LIGHT_ROUND) != 0u ? length(place) : max(place.x, place.y)) < 1.0;
    return isInside && dot(ray.direction, back) > 0.0 ? distance : 0.0;
}

// From anywhere, a plane fills a hemisphere.
LightSample samplePlane(Light plane, vec3 from, vec2 u) {
    float height = dot(from - plane.b, plane.a);
    if (height == 0.0 || (height < 0.0 && plane.doubleSided == 0u)) return NO_LIGHT;
    vec3 towards = -signOf(height) * plane.a;
    vec3 local = sampleCone(u, 1.0);
    vec3 direction = frameAround(towards) * local;
    vec3 point = from + direction * abs(height) / local.z;
    vec3 end = point - towards * 2.0 * CLEARANCE * (abs(height) + dot(abs(plane.a), abs(point) + abs(plane.b)));
    return LightSample(direction, end, false, plane.emission, conePdf(1.0), false);
}

// A sphere is sampled by the cone that it fills in its own space, which serves ellipsoids too.
// From inside, the cone is everything.
float sphereVersine(vec3 from) {
    float sineSquared = 1.0 / dot(from, from);
    return sineSquared < 1.0 ? sineSquared / (1.0 + sqrt(1.0 - sineSquared)) : 2.0;
}

float spherePdf(mat3x4 objectFromWorld, vec3 from, vec3 direction) {
    mat3 linear = mat3(objectFromWorld);
    return conePdf(sphereVersine(transformPoint(objectFromWorld, from))) *
           abs(determinant(linear * (1.0 / length(direction * linear))));
}

mat3x4 objectFromWorldOf(Light light) {
    return objectFromWorldOf(loadPrimitive(primitiveTable, light.primitive));
}

LightSample sampleSphere(Light light, vec3 from, vec2 u) {
    mat3x4 objectFromWorld = objectFromWorldOf(light);
    mat3x4 worldFromObject = worldFromObjectOf(instanceAt(light.instance));
    vec3 origin = transformPoint(objectFromWorld, from);
    float versine = sphereVersine(origin);
    float side = versine < 2.0 ? 1.0 : -1.0;
    if (side < 0.0 && light.doubleSided == 0u) return NO_LIGHT;

    float distance = length(origin);
    mat3 axes = frameAround(distance > 0.0 ? -origin / distance : vec3(0.0, 0.0, 1.0));
    vec3 local = sampleCone(u, versine);
    // The nearest point to the centre, then half the chord: this stays exact for a small, far sphere.
    vec3 closest = distance * vec3(local.xy * local.z, -dot(local.xy, local.xy));
    vec3 point = axes * (closest - side * safeSqrt(1.0 - dot(closest, closest)) * local);

    vec3 direction = safeNormalize(transformVector(worldFromObject, axes * local));
    float margin = 4.0 * CLEARANCE * (distance + maxOf(transformMagnitude(objectFromWorld, abs(from))));
    vec3 end = transformPoint(worldFromObject, point * (1.0 + side * margin));
    return LightSample(direction, end, false, light.emission * coneFalloff(light, direction),
                       spherePdf(objectFromWorld, from, direction), false);
}

// A triangle as seen from a point. It is sampled by solid angle, except where that is too small or too near a
// hemisphere for floats; then by area.
struct TriangleView {
    mat3 directions;
    float solidAngle;  // 0: by area
    vec3 normal;
    float area;
    float height;  // of the point above the triangle's plane
};

TriangleView viewTriangle(Light light, vec3 from) {
    TriangleView view;
    view.directions = mat3(normalize(light.a - from), normalize(light.b - from), normalize(light.c - from));
    vec2 tangent = halfSolidAngle(view.directions[0], view.directions[1], view.directions[2]);
    view.solidAngle = tangent.y > 2e-3 * abs(tangent.x) + 1e-5 ? 2.0 * atan(tangent.y, tangent.x) : 0.0;
    vec3 doubleArea = cross(light.b - light.a, light.c - light.a);
    view.normal = safeNormalize(doubleArea);
    view.area = 0.5 * dot(view.normal, doubleArea);
    view.height = dot(from - light.a, view.normal);
    return view;
}

float trianglePdf(TriangleView view, vec3 direction, float distance) {
    return view.solidAngle > 0.0 ? 1.0 / view.solidAngle
                                 : distance * distance / max(view.area * abs(dot(view.normal, direction)), 1e-37);
}

LightSample sampleTriangleLight(Light light, vec3 from, vec2 u, out vec2 weights) {
    TriangleView view = viewTriangle(light, from);
    mat2x3 edges = mat2x3(light.b - light.a, light.c - light.a);
    weights = sampleTriangle(u);
    if (view.solidAngle > 0.0) {
        vec3 direction =
            sampleSphericalTriangle(u, view.directions[0], view.directions[1], view.directions[2], view.solidAngle);
        vec3 across = cross(from - light.a, direction);
        weights = vec2(-dot(edges[1], across), dot(edges[0], across)) / (2.0 * view.area * dot(view.normal, direction));
    }
    vec3 point = light.a + edges * weights;
    float distance = length(point - from);
    vec3 direction = (point - from) / distance;
    float margin = 4.0 * CLEARANCE * (distance + maxOf(abs(edges[0]) + abs(edges[1])) + maxOf(abs(point)));
    bool faces = (light.doubleSided != 0u ? abs(view.height) : view.height) > margin;
    if (!faces || !isFinite(direction)) return NO_LIGHT;
    vec3 end = point + signOf(view.height) * margin * view.normal;
    return LightSample(direction, end, false, light.emission, trianglePdf(view, direction, distance), false);
}

// The mean radiance at a point of an emitter that has a texture, vertex colours or holes.
vec3 varyingEmission(Light light, vec2 weights, vec3 position) {
    Instance instance = instanceAt(light.instance);
    Primitive primitive = loadPrimitive(primitiveTable, light.primitive);
    vec2 corner = vec2((uvec2(light.piece) >> uvec2(0u, PIECE_BITS)) % (1u << PIECE_BITS));
    weights =
        ((light.flags & LIGHT_MIRRORED) != 0u ? weights.yx : weights) * (light.piece >= PIECE_INVERTED ? -1.0 : 1.0);
    weights = (corner + weights) / float(1u << (light.piece >> 2u * PIECE_BITS & 15u));
    Material m = appearanceAt(instance, primitive, attributesAt(instance, primitive, weights, position), true,
                              SLOT_EMISSION | (HAS(FEATURE_ALPHA) ? SLOTS_COVERAGE : 0u))
                     .material;
    return m.emission * coverageOf(m);
}
