// Coverage, and the shadows on shadow catchers as the ratio of the light that reaches them to the light that would if
// nothing stood there (Debevec 1998). It follows the path tracer's own camera rays, so alpha fits the colour.
// First layer: the background behind catchers, and the count of samples.
// Second: the coverage of objects and of catchers, and the catchers' light with and without shadows.
#include "transport/side_pass.glsl"

bool isCatcher(Hit hit) {
    return hit.instance != NONE && (instanceAt(hit.instance).flags & INSTANCE_CATCHER) != 0u;
}

// Each of these returns a shadow ray, whose light is the irradiance over pi that it stands for.
Shadow aimByLight(Path path, Surface s) {
    LightSample light = sampleLights(path.previous, draw(path, FOR_LIGHT), drawNoise(path));
    float cosine = cosinePdf(dot(light.direction, s.shading[2]));
    float weight = light.isDistant && !light.isDelta ? misWeight(light.pdf, cosine) : 1.0;
    return shadowToward(s, light, light.pdf > 0.0 ? light.radiance * cosine * weight / light.pdf : vec3(0.0));
}

Shadow aimAtSky(Path path, Surface s) {
    vec3 wi = sampleCosine(draw(path, FOR_BSDF));
    vec3 direction = s.shading * wi;
    float chance = distantChance(path.previous);
    Arrival sky = skyAlong(direction, chance);
    vec3 sum = sky.radiance * misWeight(cosinePdf(wi.z), sky.pdf);
    for (uint i = 0u; HAS(FEATURE_SUNS) && i < scene.distantCount; ++i) {
        Arrival sun = sunAlong(i, direction, chance);
        sum += sun.radiance * misWeight(cosinePdf(wi.z), sun.pdf);
    }
    return Shadow(Ray(rayOrigin(s, direction), direction), sum, FAR);
}

vec2 lightOn(Path path, Surface s) {
    path.previous = Receiver(s.position + s.clearance * s.normal, s.shading[2]);
    vec2 sum = vec2(0.0);
    for (uint i = 1u; i < frame.three; ++i) {
        path.shadow = i == 1u ? aimByLight(path, s) : aimAtSky(path, s);
        float light = meanOf(path.shadow.light);
        if (!(light > 0.0 && light < FAR)) continue;
        Hit hit = hitOf(Query(path.shadow.ray, path.shadow.reach, RAY_BOUNCE, hash(drawNoise(path), i)));
        // What catchers take from each other belongs to the background already.
        if (!isCatcher(hit)) sum += vec2(hit.instance == NONE ? light : 0.0, light);
    }
    return sum;
}

void main() {
    uvec2 pixel;
    if (!findOwnPixel(pixel)) return;
    Path path = start(pixel, 0u);
    Hit hit = hitOf(rayQuery(path));
    vec4 matte = vec4(hit.instance != NONE, 0.0, 0.0, 0.0);
    if (isCatcher(hit)) {
        matte = vec4(0.0, 1.0, lightOn(path, surfaceAt(path.ray, hit)));
        gatherDistant(path, path.ray.direction);
    }
    addToLayers(pixel, path.radiance, matte);
}
