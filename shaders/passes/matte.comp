// Coverage, and the shadows on shadow catchers as the ratio of the light that reaches them to the light that would if
// nothing stood there (Debevec 1998). It follows the path tracer's own camera rays, so alpha fits the colour.
// First layer: the background behind catchers, and the count of samples.
// Second: the coverage of objects and of catchers, and the catchers' light with and without shadows.
#include "transport/side_pass.glsl"

bool isCatcher(Hit hit) {
    return hit.instance != NONE && (loadInstance(instanceTable, hit.instance).flags & INSTANCE_CATCHER) != 0u;
}

// Each of these aims the query, and returns the irradiance over pi that it stands for.
float aimByLight(Path path, Surface s, inout Query query) {
    LightSample light = sampleLights(path.previous, draw(path, FOR_LIGHT), drawNoise(path));
    float cosine = cosinePdf(dot(light.direction, s.shading[2]));
    vec3 origin = rayOrigin(s, light.direction);
    query.ray = Ray(origin, light.isDistant ? light.direction : light.end - origin);
    query.reach = light.isDistant ? FAR : 1.0;
    float weight = light.isDistant && !light.isDelta ? misWeight(light.pdf, cosine) : 1.0;
    return light.pdf > 0.0 ? meanOf(light.radiance) * cosine * weight / light.pdf : 0.0;
}

float aimAtSky(Path path, Surface s, inout Query query) {
    vec3 wi = sampleCosine(draw(path, FOR_BSDF));
    query.ray = Ray(rayOrigin(s, s.shading * wi), s.shading * wi);
    query.reach = FAR;
    float chance = distantChance(path.previous);
    Arrival sky = skyAlong(query.ray.direction, chance);
    float sum = meanOf(sky.radiance) * misWeight(cosinePdf(wi.z), sky.pdf);
    for (uint i = 0u; HAS(FEATURE_SUNS) && i < scene.distantCount; ++i) {
        Arrival sun = sunAlong(i, query.ray.direction, chance);
        sum += meanOf(sun.radiance) * misWeight(cosinePdf(wi.z), sun.pdf);
    }
    return sum;
}

vec2 lightOn(Path path, Surface s) {
    path.previous = Receiver(s.position + s.clearance * s.normal, s.shading[2]);
    vec2 sum = vec2(0.0);
    for (uint i = 1u; i < frame.three; ++i) {
        Query query = NO_RAYS;
        query.salt = hash(drawNoise(path), i);
        float light = i == 1u ? aimByLight(path, s, query) : aimAtSky(path, s, query);
        if (!(light > 0.0 && light < FAR)) continue;
        Hit hit = nearestHit(query);
        // What catchers take from each other belongs to the background already.
        if (!isCatcher(hit)) sum += vec2(hit.instance == NONE ? light : 0.0, light);
    }
    return sum;
}

void main() {
    uvec2 pixel;
    if (!findOwnPixel(pixel)) return;
    Path path;
    Query query = startPath(path, pixel);
    Hit hit = nearestHit(query);
    vec4 matte = vec4(hit.instance != NONE, 0.0, 0.0, 0.0);
    if (isCatcher(hit)) {
        matte = vec4(0.0, 1.0, lightOn(path, surfaceAt(query.ray, hit)));
        gatherDistant(path, query.ray.direction);
    }
    addToLayers(pixel, path.radiance, matte);
}
