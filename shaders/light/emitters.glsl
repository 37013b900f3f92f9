// Samples each kind of light from a receiving point, for next-event estimation, and gives the matching pdfs for MIS.
// The pdfs are per steradian, and do not include the probability of choosing the light.
#include "geometry/shapes.glsl"
#include "geometry/surface.glsl"
#include "light/tables.glsl"

bool hasImage(Light light) {
    return HAS(FEATURE_LIGHT_IMAGES) && (light.flags & LIGHT_HAS_IMAGE) != 0u;
}

// A measured profile, or the spot cone falloff of KHR_lights_punctual, or else 1. `direction` points at the light.
float coneFalloff(Light light, vec3 direction) {
    if (!hasImage(light)) return square(saturate(light.c.y - light.c.x * dot(light.b, direction)));
    vec3 local = -direction * frameAround(light.b);
    // The planes count counter-clockwise as seen from above, which is from behind the nadir.
    vec2 uv = vec2(light.c.z - atan(local.y, local.x + 1e-20), 2.0 * atan(length(local.xy), local.z)) / (2.0 * PI);
    return sampleMap(light.piece, uv.xyxy, NO_OBJECT_POINT, true).g;
}

// The radiance of an area light at a point. The light's b points to the left, as seen from its front.
vec3 areaLightRadiance(Light light, vec3 point) {
    if (!hasImage(light)) return light.emission;
    vec2 uv =
        0.5 - 0.5 * ((point - light.a) * mat2x3(light.b / dot(light.b, light.b), light.c / dot(light.c, light.c)));
    return light.emission * sampleMap(light.piece, uv.xyxy, NO_OBJECT_POINT, true).rgb;
}

LightSample samplePoint(Light light, vec3 from) {
    vec3 offset = light.a - from;
    float distanceSquared = dot(offset, offset);
    if (distanceSquared == 0.0) return NO_LIGHT;
    vec3 direction = normalize(offset);
    vec3 end = light.a - 2.0 * CLEARANCE * maxOf(abs(light.a)) * direction;  // The light may lie exactly on a surface.
    return LightSample(direction, end, false, light.emission * coneFalloff(light, direction) / distanceSquared, 1.0,
                       true, 0u);
}

// Radiance is constant over the sun's disc, and is normalized so that a surface facing the sun receives the same
// irradiance whatever the disc's size.
vec3 sunRadiance(Light sun) {
    return sun.emission / (PI * sun.c.x * (2.0 - sun.c.x));
}

LightSample sampleSun(Light sun, vec2 u) {
    if (sun.c.x == 0.0) return LightSample(sun.a, vec3(0.0), true, sun.emission, 1.0, true, 0u);
    return LightSample(frameAround(sun.a) * sampleCone(u, sun.c.x), vec3(0.0), true, sunRadiance(sun), conePdf(sun.c.x),
                       false, 0u);
}

// An area light is sampled uniformly by area. This converts that density to solid angle, for a ray along the unit
// vector `direction` that hits the light's front at `distance`.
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
    // The shadow ray stops short, because the light may lie exactly on a surface.
    vec3 end = point - 4.0 * CLEARANCE * (distance + maxOf(abs(point))) * direction;
    return LightSample(direction, end, false, areaLightRadiance(light, point), areaLightPdf(light, direction, distance),
                       false, 0u);
}

// Returns the distance at which the ray hits the light's front, which is zero or negative for a miss.
float intersectAreaLight(Light light, Ray ray) {
    vec3 back = cross(light.b, light.c);
    float distance = dot(light.a - ray.origin, back) / dot(ray.direction, back);
    vec3 offset = ray.origin + distance * ray.direction - light.a;
    vec2 place = abs(offset * mat2x3(light.b / dot(light.b, light.b), light.c / dot(light.c, light.c)));
    bool isInside = ((light.flags & LIGHT_ROUND) != 0u ? length(place) : max(place.x, place.y)) < 1.0;
    return isInside && dot(ray.direction, back) > 0.0 ? distance : 0.0;
}

// An infinite plane fills a hemisphere from any point, so that hemisphere is sampled uniformly.
LightSample samplePlane(Light plane, vec3 from, vec2 u) {
    float height = dot(from - plane.b, plane.a);
    if (height == 0.0 || (height < 0.0 && plane.doubleSided == 0u)) return NO_LIGHT;
    vec3 towards = -signOf(height) * plane.a;
    vec3 local = sampleCone(u, 1.0);
    vec3 direction = frameAround(towards) * local;
    vec3 point = from + direction * abs(height) / local.z;
    vec3 end = point - towards * 2.0 * CLEARANCE * (abs(height) + dot(abs(plane.a), abs(point) + abs(plane.b)));
    return LightSample(direction, end, false, plane.emission, conePdf(1.0), false, 0u);
}

// A sphere is sampled uniformly over the cone that it subtends in object space, which also works for ellipsoids. This
// returns 1 - cos of the cone's half angle for the object-space point `from`. From inside, it is 2: all directions.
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
    // Go to the ray's closest approach to the centre, and from there along half the chord. This stays accurate for a
    // small, distant sphere.
    vec3 closest = distance * vec3(local.xy * local.z, -dot(local.xy, local.xy));
    vec3 point = axes * (closest - side * safeSqrt(1.0 - dot(closest, closest)) * local);

    vec3 direction = safeNormalize(transformVector(worldFromObject, axes * local));
    float margin = 4.0 * CLEARANCE * (distance + maxOf(transformMagnitude(objectFromWorld, abs(from))));
    vec3 end = transformPoint(worldFromObject, point * (1.0 + side * margin));
    return LightSample(direction, end, false, light.emission * coneFalloff(light, direction),
                       spherePdf(objectFromWorld, from, direction), false, 0u);
}

// A triangle as seen from a point. It is sampled by solid angle, unless that is too small or too close to a hemisphere
// for float precision, in which case it is sampled by area.
struct TriangleView {
    mat3 directions;
    float solidAngle;  // 0 if the triangle is to be sampled by area.
    vec3 normal;
    float area;
    float height;  // The point's signed distance from the triangle's plane.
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
    return LightSample(direction, end, false, light.emission, trianglePdf(view, direction, distance), false, 0u);
}

// The radiance at a point of an emitter that has a texture, vertex colours or alpha. It is multiplied by the coverage,
// which gives the expected value under the stochastic alpha test.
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
