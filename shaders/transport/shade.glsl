// One bounce of a path: takes the results of two rays, and asks for the next two.
#include "bsdf/bsdf.glsl"
#include "transport/state.glsl"

// Beer's law over the segment that ends here. Meeting a solid from behind shows that the ray was inside it.
void absorb(inout Path path, Surface s, float distance) {
    if (!s.isFront && (s.material.flags & MATERIAL_SOLID) != 0u) path.absorption = s.material.absorption;
    path.throughput *= exp(-path.absorption * distance);
}

vec3 absorptionAlong(Path path, Surface s, vec3 wi) {
    bool crosses = wi.z < 0.0 && (s.material.flags & MATERIAL_SOLID) != 0u;
    return crosses ? (s.isFront ? s.material.absorption : vec3(0.0)) : path.absorption;
}

// From the first dispersive surface on, the path carries one wavelength, in a colour that averages to white.
// The index follows Cauchy's equation, as in KHR_materials_dispersion.
void disperse(inout Path path, inout Material m) {
    if (path.wavelength == 0.0) {
        float t = draw(path, FOR_WAVELENGTH).x;
        path.wavelength = mix(440.0, 650.0, t);
        path.throughput *= vec3(4.0, 2.0, 4.0) * max(1.0 - 2.0 * abs(t - vec3(1.0, 0.5, 0.0)), 0.0);
    }
    m.ior = max(m.ior + (m.ior - 1.0) * m.dispersion / 20.0 * (523655.0 / square(path.wavelength) - 1.5168), 1.0);
}

Bsdf bsdfAt(Surface s, vec3 view) {
    vec3 wo = view * s.shading;
    return makeBsdf(s.material, vec3(wo.xy, max(wo.z, 1e-6)), s.isFront, s.coatNormal * s.shading);
}

// How often the guide draws the next direction in the material's place.
float guidedShare(Guide guide, Bsdf bsdf) {
    return HAS(FEATURE_GUIDING) ? guide.share * diffuseShare(bsdf) : 0.0;
}

float bouncePdf(Guide guide, Bsdf bsdf, Scatter scatter, vec3 direction) {
    float share = guidedShare(guide, bsdf);
    return share > 0.0 ? mix(scatter.pdf, guidePdf(guide, direction * guide.axes), share) : scatter.pdf;
}

// Draws light sample `index` of this bounce. Sets the shadow ray, and returns what it adds if it gets through.
vec3 aimAtLight(Path path, Surface s, Bsdf bsdf, Guide guide, uint index, inout Query query) {
    vec2 u = pixelSample(frame.sampleIndex * frame.lightSamples + index, path.place, seedFor(path, FOR_LIGHT));
    LightSample light = sampleLights(path.previous, u, drawNoise(path) + index);
    vec3 wi = light.direction * s.shading;
    Scatter scatter = evalBsdf(bsdf, wi);
    if (light.pdf == 0.0 || maxOf(scatter.value * light.radiance) <= 0.0) return vec3(0.0);

    float chance = HAS(FEATURE_GUIDING) && !bsdf.transmits ? mix(1.0, guide.shadowChance, diffuseShare(bsdf)) : 1.0;
    if (unitFloat(hash(query.salt, index)) >= chance) return vec3(0.0);

    vec3 origin = rayOrigin(s, light.direction);
    query.shadow = Ray(origin, light.isDistant ? light.direction : light.end - origin);
    query.shadowReach = light.isDistant ? FAR : 1.0;
    float pdf = light.pdf * float(frame.lightSamples);
    vec3 radiance =
        scatter.value * light.radiance *
        ((light.isDelta ? 1.0 : misWeight(pdf, bouncePdf(guide, bsdf, scatter, light.direction))) / (pdf * chance));
    if (HAS(FEATURE_ABSORPTION) && !light.isDistant)
        radiance *= exp(-absorptionAlong(path, s, wi) * length(light.end - origin));
    return contribution(path, radiance * float(frame.lightSamples), path.bounces + 1u) / float(frame.lightSamples);
}

// All shadow rays but the last are traced on the spot. Returns their number.
uint sampleDirectLight(inout Path path, Surface s, Bsdf bsdf, Guide guide, inout Query query) {
    for (uint i = 1u; HAS(FEATURE_MANY_SHADOW_RAYS) && i < frame.lightSamples; ++i) {
        Query extra = NO_RAYS;
        extra.salt = hash(query.salt, i);
        vec3 unshadowed = aimAtLight(path, s, bsdf, guide, i, extra);
        Traversal traversal;
        beginTraversal(traversal, extra);
        finishTraversal(traversal);
        if (!traversal.blocked) addLight(path, unshadowed, path.bounces + 1u);
    }
    path.unshadowed = aimAtLight(path, s, bsdf, guide, 0u, query);
    return frame.lightSamples - 1u;
}

// Russian roulette. It goes by what the surface reflects, not by the sampled direction's weight: that is low just
// where the guide expects much light.
float survivalChance(Path path, Bsdf bsdf) {
    float reflected = isPbr(bsdf) || isGlass(bsdf) ? 1.0 : maxOf(bsdf.phong.diffuse + bsdf.phong.specular);
    float lenience = frame.guiding != 0u ? 4.0 : 2.0;  // guided paths thin themselves out
    return path.bounces < 1u ? 1.0
                             : min(lenience * reflected * maxOf(path.throughput), path.bounces < 64u ? 1.0 : 0.99);
}

bool teaches(Bsdf bsdf) {
    return HAS(FEATURE_GUIDING) && frame.training != 0u && diffuseShare(bsdf) > 0.25;
}

void sampleNextRay(inout Path path, Surface s, Bsdf bsdf, Guide guide, inout Query query) {
    vec2 choices = draw(path, FOR_CHOICES);
    vec3 u = vec3(draw(path, FOR_BSDF), choices.y);
    float survival = survivalChance(path, bsdf);
    if (choices.x >= survival) return;

    bool isBlind = HAS(FEATURE_UNIFORM_SAMPLING) && samplingOf(path) == SAMPLING_UNIFORM && !isSharp(bsdf);
    float versine = bsdf.transmits ? 2.0 : 1.0;
    bool isGuided = HAS(FEATURE_GUIDING) && choose(guidedShare(guide, bsdf), u.x);
    vec3 wi = isGuided  ? sampleGuide(guide, u.xy) * s.shading
              : isBlind ? sampleCone(u.xy, versine)
                        : sampleBsdf(bsdf, u);
    vec3 direction = normalize(s.shading * wi);
    Scatter scatter = bsdf.isDelta ? Scatter(deltaWeight(bsdf, wi), 1.0) : evalBsdf(bsdf, wi);
    float pdf = isBlind ? conePdf(versine) : bouncePdf(guide, bsdf, scatter, direction);
    if (wi == NO_DIRECTION || pdf == 0.0 || scatter.value == vec3(0.0)) return;

    path.throughput *= scatter.value / (pdf * survival);
    path.pdf = bsdf.isDelta || samplingOf(path) != SAMPLING_MIS ? 0.0 : pdf;
    if (HAS(FEATURE_ABSORPTION)) path.absorption = absorptionAlong(path, s, wi);
    if (teaches(bsdf)) {
        path.lesson = bounceLesson(guide, direction * guide.axes, pdf, path.throughput, query.salt);
    }
    ++path.bounces;
    query.ray = Ray(rayOrigin(s, direction), direction);
    query.reach = FAR;
}

// Scatters the path at a surface. Returns roughly what its next ray is expected to add to the picture.
vec3 scatterAt(inout Path path, Surface s, vec3 view, inout Query query, inout uint rays) {
    if (HAS(FEATURE_DISPERSION) && s.material.dispersion > 0.0) disperse(path, s.material);
    Bsdf bsdf = bsdfAt(s, view);
    path.previous = Receiver(s.position + s.clearance * s.normal, bsdf.transmits ? vec3(0.0) : s.shading[2]);
    query.salt = hash(drawNoise(path));
    Guide guide = guideAt(s.position, s.shading[2]);
    bool hasLights = HAS_LOCAL_LIGHTS || HAS_DISTANT_LIGHTS;
    if (hasLights && samplingOf(path) == SAMPLING_MIS && !bsdf.isDelta)
        rays += sampleDirectLight(path, s, bsdf, guide, query);

    vec3 expected =
        path.throughput * bsdf.phong.diffuse * diffuseShare(bsdf) * guide.radiance * frame.guideRadiance / GUIDE_UNIT;
    // A lesson runs on through mirrors and glass, which is how caustics are learnt.
    path.shadowLesson = path.lesson;
    path.directLesson = teaches(bsdf) ? directLesson(guide, path.throughput * bsdf.phong.diffuse) : NO_LESSON;
    if (diffuseShare(bsdf) > 0.25) path.lesson = NO_LESSON;
    sampleNextRay(path, s, bsdf, guide, query);
    return expected;
}

// Returns the rays to trace next; with none, the path has ended. `rays` counts those traced here.
Query bounce(inout Path path, Traversal traced, inout uint rays) {
    Query query = NO_RAYS;
    Ray ray = traced.query.ray;
    Hit hit = traced.hit;
    vec3 direct = traced.blocked ? vec3(0.0) : path.unshadowed;
    if (HAS(FEATURE_GUIDING)) learn(path.shadowLesson, direct, unitFloat(traced.query.salt));
    if (HAS(FEATURE_GUIDING)) learn(path.directLesson, direct, unitFloat(traced.query.salt));
    addLight(path, direct, path.bounces + uint(traced.query.reach == 0.0));
    path.unshadowed = vec3(0.0);
    if (traced.query.reach == 0.0) return query;

    Lesson lesson = path.lesson;
    vec3 before = path.radiance;
    vec3 expected = vec3(0.0);
    if (hit.instance == NONE) {
        gatherDistant(path, ray.direction);
    } else {
        Surface s = surfaceAt(ray, hit);
        if (path.bounces == 0u && s.catchesShadows) return query;  // passes/matte.comp takes over
        if (path.bounces == 0u) path.depth = hit.distance;
        if (HAS(FEATURE_ABSORPTION)) absorb(path, s, hit.distance);
        gather(path, emissionAt(s, hit, ray.direction, path.previous));
        bool isUnlit = HAS(FEATURE_PBR) && (s.material.flags & MATERIAL_UNLIT) != 0u;
        if (path.bounces < frame.maxBounces && !isUnlit) expected = scatterAt(path, s, -ray.direction, query, rays);
    }
    if (HAS(FEATURE_GUIDING)) learn(lesson, path.radiance - before + expected, unitFloat(traced.query.salt));
    return query;
}

// Notes the scale of a finished path, for the guide.
void survey(Path path, inout Counters tally) {
    float radiance = meanOf(path.radiance);
    if (!HAS(FEATURE_GUIDING) || frame.surveying == 0u || !(path.depth > 0.0 && radiance > 1e-20 && radiance < FAR))
        return;
    ++tally.surveyed;
    tally.logDistances += int(round(SURVEY_UNIT * log2(path.depth)));
    tally.logRadiances += int(round(SURVEY_UNIT * log2(radiance)));
}

uint rayCount(Query query) {
    return uint(query.reach > 0.0) + uint(query.shadowReach > 0.0);
}
