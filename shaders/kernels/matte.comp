// Renders coverage, and the shadows on shadow catchers. A shadow is the ratio of the light that reaches the catcher to
// the light that would reach it if nothing stood in the way (Debevec 1998). The kernel follows the path tracer's own
// camera rays, so alpha fits the colour.
// The backdrop layer holds the background behind catchers, and the number of samples. The matte layer holds the
// coverage of objects, the coverage of catchers, and the catchers' light with and without shadows.
#include "transport/layer_kernel.glsl"

const bool HAS_CLEAR_THINGS = HAS(FEATURE_GLASS) || HAS(FEATURE_ROUGH_REFRACTION) || HAS_NULL_SURFACES;

// Takes the path, without shadow rays, to its next hit.
void advance(inout Path path) {
    intersect(path, hitInTree(rayQuery(path)));
    if (HAS(FEATURE_SCATTERING) && path.next == STAGE_MEDIUM) crossMedium(path);
}

// The next two are the light sampling and the cosine sampling halves of MIS. Each returns a shadow ray whose `light` is
// its estimate of the irradiance, divided by pi.
Shadow sampleLightFrom(Path path, Surface s) {
    LightSample light = sampleLights(path.previous, draw(path, FOR_LIGHT), drawNoise(path));
    float cosine = cosinePdf(dot(light.direction, s.shading[2]));
    float weight = light.isDistant && !light.isDelta ? misWeight(light.pdf, cosine) : 1.0;
    light.radiance *= mixOf(groupOf(light.flags)) * float(shinesOn(light.flags, path.unlitBy));
    return shadowToward(rayOrigin(s, light.direction), light,
                        light.pdf > 0.0 ? light.radiance * cosine * weight / light.pdf : vec3(0.0), path.interior, 0u);
}

Shadow sampleSkyFrom(Path path, Surface s) {
    vec3 wi = sampleCosine(draw(path, FOR_BSDF));
    vec3 direction = s.shading * wi;
    float chance = distantChance(path.previous);
    Arrival sky = skyAlong(direction, chance);
    vec3 sum = mixOf(GROUP_OF_SKY) * sky.radiance * misWeight(cosinePdf(wi.z), sky.pdf);
    for (uint i = 0u; HAS(FEATURE_SUNS) && i < scene.distantCount; ++i) {
        Arrival sun = sunAlong(i, direction, chance, false);
        if (shinesOn(sun.flags, path.unlitBy))
            sum += mixOf(groupOf(sun.flags)) * sun.radiance * misWeight(cosinePdf(wi.z), sun.pdf);
    }
    return Shadow(Ray(rayOrigin(s, direction), direction), sum, FAR, path.interior, 0.0, 0u, 0u);
}

// Returns the shadow ray's light with and without occlusion. A ray that another catcher blocks counts for neither,
// since that shadow belongs to the background already.
vec2 lightAlong(Shadow shadow, uint salt) {
    float unshadowed = meanOf(shadow.light);
    if (!(unshadowed > 0.0 && unshadowed < FAR)) return vec2(0.0);
    Hit hit;
    do {
        hit = hitOf(Query(shadow.ray, shadow.reach, RAY_BOUNCE, salt, shadow.near));
        if (isCatcher(hit)) return vec2(0.0);
        shadow.light *= transmittance(shadow, hit);
    } while (HAS_NULL_SURFACES && hit.instance != NONE && maxOf(shadow.light) > 0.0);
    return vec2(meanOf(shadow.light), unshadowed);
}

// The light that reaches a catcher through glass. That of small lights comes from the photon map. The rest is found by
// a path that ends at the first surface which does not transmit.
float causticOn(Path path, Surface s) {
    Cell cell = cellAt(s.position, s.normal, FAR);
    float light = gathersPhotons(path)
                      ? meanOf(mixOf(groupOfPhotons()) * photonsIn(cell).flux) / (PI * CELL_AREA * square(cell.side))
                      : 0.0;
    vec3 direction = s.shading * sampleCosine(draw(path, FOR_BSDF));
    sendAlong(path, Ray(rayOrigin(s, direction), direction));
    path.throughput = vec3(1.0);
    path.photonPart = vec3(gathersPhotons(path));
    path.radiance = vec3(0.0);
    path.flags = PATH_SCATTERED;
    for (path.bounces = 1u; path.next == STAGE_INTERSECT || path.next == STAGE_SHADE;) {
        path.pdf = 0.0;
        if (path.next == STAGE_INTERSECT) advance(path);
        if (path.bounces == 1u) path.radiance = vec3(0.0);  // an area light's direct light is counted by lightOn
        if (path.next != STAGE_SHADE) break;
        Material m = surfaceAt(path.ray, path.hit).material;
        bool isClear = path.hit.instance != NONE && (m.transmission > 0.0 || m.type == MATERIAL_MEDIUM);
        bool isSource = path.bounces > 1u && (path.hit.instance == NONE || m.emission != vec3(0.0));
        if (!isClear && !isSource) break;
        shade(path);
        if (!isClear) break;
    }
    return light + meanOf(path.radiance);
}

vec2 lightOn(Path path, Surface s) {
    path.previous = Receiver(s.position + s.clearance * s.normal, s.shading[2]);
    path.unlitBy = unlitByAt(path.hit);
    vec2 sum = vec2(HAS_CLEAR_THINGS ? causticOn(path, s) : 0.0, 0.0);
    for (uint i = 1u; i < frame.three; ++i)
        sum += lightAlong(i == 1u ? sampleLightFrom(path, s) : sampleSkyFrom(path, s), hash(drawNoise(path), i));
    return vec2(mix(sum.y, sum.x, shadowStrengthAt(catcherAt(path.hit), s.position)), sum.y);
}

float reflectionIn(Path path, Surface s) {
    path.throughput = vec3(1.0);
    mirrorInCatcher(path, s);
    if (!HAS(FEATURE_CATCHER_REFLECTION) || !is(path, PATH_MIRRORED)) return 0.0;
    path.hit = hitOf(rayQuery(path));
    return path.throughput.x * mirroredShare(path);
}

void main() {
    uvec2 pixel;
    if (!findOwnPixel(pixel)) return;
    Path path = start(pixel, 0u);
    bool isThrough;
    while (true) {
        if (path.next == STAGE_INTERSECT) advance(path);
        isThrough = path.next == STAGE_SHADE && (path.hit.instance == NONE || isCatcher(path.hit));
        if (isThrough || !HAS(FEATURE_SEE_THROUGH) || path.next != STAGE_SHADE) break;
        shade(path);
        if (!showsBackground(path)) break;
    }
    if (isThrough && HAS(FEATURE_NESTING)) attenuate(path);
    // Alpha has no colour. So of a solid background behind tinted glass, it lets through what all channels have in
    // common, and the rest counts as backdrop.
    vec3 through = isThrough ? path.throughput : vec3(0.0);
    float seen = frame.solid.a > 0.0 ? minOf(through) : meanOf(through);
    vec3 tint = (through - seen) * frame.solid.rgb;
    vec4 matte = vec4(1.0 - seen, 0.0, 0.0, 0.0);
    path.radiance = vec3(0.0);
    if (isThrough && isCatcher(path.hit)) {
        Surface s = surfaceAt(path.ray, path.hit);
        float left = 1.0 - reflectionIn(path, s);
        path.throughput *= left;
        tint *= left;
        matte = vec4(1.0 - seen * left, seen * left, lightOn(path, s));
        gatherDistant(path, path.ray.direction);
    }
    float count;
    if (!addCountedSample(LAYER_BACKDROP, pixel, path.radiance + tint, sumOf(matte), count)) return;
    addToLayer(LAYER_MATTE, pixel, matte, count);
}
