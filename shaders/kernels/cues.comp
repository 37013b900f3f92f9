// Renders the cues from which the history rebuilds a moving picture. The path tracer picks one lobe of each BSDF at
// random, so one sample of car paint or of glass is noisy even where all that it shows is the sky. This kernel takes
// the path tracer's camera ray, but always follows the sharp lobes, and weights them by their probabilities.
//
// The light that it finds on the way, from the sky and from lamps, is nearly free of noise. It also works out how much
// of that light the path tracer's own sample has got, so that the history can exchange the one for the other. This is a
// control variate: both have the same mean, so the exchange adds no bias.
//
// Most of the error that denoising leaves is at edges, in lettering and in highlights, where few samples cannot tell
// how much of the pixel each thing covers. A walk costs much less than a path, so such pixels get extra walks.
#include "bsdf/sharp_lobes.glsl"
#include "transport/layer_kernel.glsl"

const uint MOST_MIRRORS = HAS(FEATURE_NESTING) ? 12u : 6u;
const float LEAST_SHARE = 0.01;  // A fainter image is not worth a ray.
// Even a black surface or fog shows some light, and the history divides that by the albedo.
const float LEAST_ALBEDO = 0.01;
const float DEFOCUSED_ALBEDO = 0.3;
const float SLIGHT_DETAIL = 0.04;
const float STRONG_DETAIL = 0.12;
const float SHARP_DETAIL = 0.25;

struct Cues {
    vec3 albedo;  // Of all the surfaces on the way, each weighted by how much of it is seen.
    float leastAlbedo;
    vec4 shape;  // The normal of the surface that is seen most, and the length of the way to it.
    vec3 sharpLight;
    vec3 sampledLight;
    vec2 firstHit;  // The owner's number from 1, and the depth along the view axis.
    float cover;    // 1 if the first hit is an object or a light, and 0 if it is the sky or a shadow catcher.
    // These are 0 if the image moves like the first hit, and 1 if it moves like the sky.
    float surfaceParallax;  // Times the mean of the albedo.
    float sharpParallax;    // Times the mean of the sharp light.
    // Glass shows two images. The first walk goes through it, and a second one then follows its reflection.
    bool needsSecondWalk;
};

struct Walk {
    Path path;
    float share;    // The probability that the path tracer comes this way, times the sharpness of the lobes.
    float sampled;  // What the share is for the path tracer's own sample: 0 if that has gone another way.
    float depth;    // Of the image, which in a mirror lies behind the surface.
    bool isNoisy;   // Fog or dispersion lies on the way, so the light is left to the filter.
    bool isAtFirstSurface;
    bool isSecond;
};

bool repeatsFirstWalk(Walk walk) {
    return walk.isSecond && walk.isAtFirstSurface;
}

// Rises from 0 to 1 as the lens blurs what lies at this depth over several pixels.
float defocusAt(float depth) {
    if (!HAS(FEATURE_LENS)) return 0.0;
    float radius = frame.aperture * abs(1.0 - frame.focusDistance / (depth + 1e-30));
    return smoothstep(1.0, 2.0, radius * float(frame.filmSize.y) / (2.0 * frame.halfHeight));
}

// Adds the light that the path has just gathered, and the albedo of the surface here, of which the share `seen` shows.
// Out of focus, cues are as noisy as the light. So there the albedo becomes an even grey, and the filter gets all of
// the light.
void addImage(inout Cues cues, inout Walk walk, vec3 albedo, float seen) {
    vec3 light = walk.path.radiance;
    walk.path.radiance = vec3(0.0);
    float parallax = saturate(1.0 - cues.firstHit.y / (walk.depth + 1e-30));
    vec3 tint = seen * albedo + (walk.isNoisy ? walk.share * light / max(maxOf(light), 1.0) : vec3(0.0));
    float defocus = defocusAt(cues.firstHit.y);
    float blurredShare = maxOf(light) > 0.0 ? walk.share : seen * ceil(saturate(maxOf(albedo)));
    tint = mix(tint, vec3(DEFOCUSED_ALBEDO * blurredShare), defocus);
    cues.albedo += tint;
    cues.surfaceParallax += meanOf(tint) * parallax;

    light *= walk.isNoisy ? 0.0 : 1.0 - defocus;
    cues.sharpLight += walk.share * light;
    cues.sharpParallax += walk.share * meanOf(light) * parallax;
    cues.sampledLight += walk.sampled * light;
}

bool isInFog(Path path) {
    return HAS(FEATURE_SCATTERING) && scatters(mediumOf(path.interior));
}

// Returns whether the walk goes on.
bool followLobe(inout Walk walk, ShadingPoint site, SharpLobe lobe, float scatterChance) {
    vec2 choices = draw(walk.path, FOR_CHOICES);
    vec3 u = vec3(draw(walk.path, FOR_BSDF), choices.y);
    vec3 forced = numbersFor(lobe, u);
    float survival = survivalChance(walk.path, site.bsdf);
    bool isChosen = forced == u && choices.x < survival;
    if (scatterChance < 1.0) isChosen = isChosen && draw(walk.path, FOR_NULL_OR_SUBSURFACE).x >= 1.0 - scatterChance;
    walk.sampled *= isChosen ? lobe.sharpness / survival : 0.0;
    walk.share *= scatterChance * shareOf(lobe);

    vec3 wi = sampleBsdf(site.bsdf, forced);
    Scatter scatter = site.bsdf.isDelta ? Scatter(deltaWeight(site.bsdf, wi), 1.0) : evalBsdf(site.bsdf, wi);
    if (wi == NO_DIRECTION || scatter.pdf == 0.0 || walk.share < LEAST_SHARE) return false;
    walk.path.throughput *= scatter.value / (scatter.pdf * scatterChance);
    walk.path.previous = receiverAt(walk.path, site.s);
    walk.path.pdf = samplesLights(walk.path, site.s.material) ? scatter.pdf : 0.0;
    bool isThroughGlass = frame.seesThroughGlass != 0u && wi.z < 0.0;
    walk.path.flags |= isThroughGlass ? 0u : PATH_SCATTERED;
    walk.path.interior = interiorAlong(site, wi);
    sendFrom(walk.path, site.s, normalize(site.s.shading * wi));
    // A solid that scatters, such as milk, hides what is behind it.
    return ++walk.path.bounces <= min(MOST_MIRRORS, frame.maxBounces) &&
           !scatters(mediumOf(uvec4(ownerOf(walk.path.interior), 0u, 0u, 0u)));
}

void crossClearSheet(inout Walk walk, ShadingPoint site, float chance) {
    walk.sampled *= float(draw(walk.path, FOR_NULL_OR_SUBSURFACE).x < chance);
    walk.share *= chance;
    walk.path.throughput *= site.bsdf.pbr.clear / chance;
    walk.path.flags |= frame.seesThroughGlass == 0u ? PATH_SCATTERED : 0u;
    passThrough(walk.path, site.crossing);
}

// Returns whether the walk goes on.
bool leaveSurface(inout Cues cues, inout Walk walk, ShadingPoint site, float stride) {
    vec2 others = nullAndSubsurfaceChances(site.bsdf);
    float scatterChance = 1.0 - others.x - others.y;
    SharpLobe reflection = sharpReflection(site.bsdf);
    SharpLobe refraction = sharpRefraction(site.bsdf);
    float reflected = scatterChance * shareOf(reflection);
    float transmitted = max(scatterChance * shareOf(refraction), others.x);
    bool transmits = walk.isAtFirstSurface ? !walk.isSecond && transmitted > LEAST_SHARE : transmitted > reflected;
    cues.needsSecondWalk = cues.needsSecondWalk || (walk.isAtFirstSurface && transmits && reflected > LEAST_SHARE);

    float seen = walk.share * saturate(1.0 - reflected - transmitted);
    if (repeatsFirstWalk(walk)) {
        walk.path.radiance = vec3(0.0);
        seen = 0.0;
    }
    addImage(cues, walk, min(walk.path.throughput, 2.0) * albedo(site.bsdf), seen);
    cues.leastAlbedo = LEAST_ALBEDO;
    walk.isAtFirstSurface = false;
    if (HAS(FEATURE_PBR) && (site.s.material.flags & MATERIAL_UNLIT) != 0u) return false;
    if (HAS(FEATURE_CLEAR_SHEETS) && transmits && transmitted == others.x) {
        walk.depth -= stride;
        crossClearSheet(walk, site, others.x);
        return true;
    }
    walk.isNoisy = walk.isNoisy || (HAS(FEATURE_DISPERSION) && transmits && site.s.material.dispersion > 0.0);
    return followLobe(walk, site, transmits ? refraction : reflection, scatterChance);
}

// Takes the walk past its next hit, and returns whether it goes on. `cosine` turns distances into depths.
bool advance(inout Cues cues, inout Walk walk, float cosine) {
    walk.isNoisy = walk.isNoisy || isInFog(walk.path);
    if (walk.isNoisy) cues.leastAlbedo = LEAST_ALBEDO;
    intersect(walk.path, hitInTree(rayQuery(walk.path)));
    if (HAS(FEATURE_CATCHER_REFLECTION) && is(walk.path, PATH_MIRRORED)) {
        walk.path.throughput *= mirroredShare(walk.path);
        walk.path.flags = walk.path.flags & ~PATH_MIRRORED | PATH_SCATTERED;
        if (walk.path.throughput == vec3(0.0)) return false;
    }
    bool isAtLamp = isAtAreaLight(walk.path);
    bool isAtSky = walk.path.hit.instance == NONE;
    float stride = cosine * walk.path.hit.distance;
    walk.depth = min(walk.depth + stride, FAR);
    if (walk.isAtFirstSurface) cues.firstHit = vec2(0.0, walk.depth);
    if (!isAtSky || HAS(FEATURE_NESTING)) attenuate(walk.path);
    if (isAtLamp && walk.isAtFirstSurface) cues.cover = 1.0;
    if (isAtLamp || isAtSky) {
        if (!isAtLamp) gatherDistant(walk.path, walk.path.ray.direction);
        addImage(cues, walk, vec3(0.0), 0.0);
        return false;
    }

    ShadingPoint site;
    site.s = surfaceAt(walk.path.ray, walk.path.hit);
    roundEdges(site.s, walk.path.hit, -walk.path.ray.direction);
    site.crossing = crossingAt(walk.path.interior, site.s);
    // A ray that passes a null surface stays the same ray, so its next hit's distance includes this stride.
    if (HAS(FEATURE_NESTING) && site.crossing.isNullSurface) {
        walk.depth -= stride;
        passThrough(walk.path, site.crossing);
        return true;
    }
    uint owner = instanceAt(walk.path.hit.instance).flags >> INSTANCE_OWNER_SHIFT;
    if (walk.isAtFirstSurface) cues.firstHit.x = float(owner + 1u);
    if (!repeatsFirstWalk(walk) && walk.share > 0.5)
        cues.shape = (1.0 - defocusAt(cues.firstHit.y)) * vec4(site.s.shading[2], walk.depth);
    if (showsBackground(walk.path) && site.s.catchesShadows) {
        walk.isAtFirstSurface = false;
        mirrorInCatcher(walk.path, site.s);
        return is(walk.path, PATH_MIRRORED);
    }
    if (walk.isAtFirstSurface) cues.cover = 1.0;
    gather(walk.path, emissionAt(site.s, walk.path.hit, walk.path.ray.direction, walk.path.previous));
    if (HAS(FEATURE_NESTING) && site.crossing.neighbour != 0u)
        site.s.material.ior /= materialOf(site.crossing.neighbour).ior;
    site.bsdf = bsdfAt(site.s, -walk.path.ray.direction);
    return leaveSurface(cues, walk, site, stride);
}

bool storeOwn(Cues cues, uvec2 pixel, vec2 offset) {
    float count;
    if (!addCountedSample(LAYER_TINT, pixel, cues.albedo + cues.leastAlbedo, 0.0, count)) return false;
    float sharpParallax = cues.sharpParallax / (meanOf(cues.sharpLight) + 1e-30);
    float surfaceParallax = cues.surfaceParallax / (meanOf(cues.albedo) + 1e-30);
    addToLayer(LAYER_SHARP, pixel, vec4(cues.sharpLight, sharpParallax), count);
    addToLayer(LAYER_SAMPLED, pixel, vec4(cues.sampledLight, surfaceParallax), count);
    // Owners and depths cannot be averaged across an edge, so those of the first sample stay.
    vec4 place = imageLoad(layers, ivec3(pixel, LAYER_PLACE));
    place = meanWith(place, count, vec4(count == 0.0 ? cues.firstHit : place.xy, offset));
    imageStore(layers, ivec3(pixel, LAYER_PLACE), place);
    // The first component is the mean of the pixel's own walks, and the second that of all its walks. The third is the
    // sharp light of its brightest walk.
    vec4 cover = imageLoad(layers, ivec3(pixel, LAYER_COVER));
    imageStore(layers, ivec3(pixel, LAYER_COVER), vec4(meanWith(cover, count, vec4(cues.cover)).x, cover.yzw));
    return true;
}

void storeFine(Cues cues, uvec2 pixel) {
    vec4 tint = imageLoad(layers, ivec3(pixel, LAYER_FINE_TINT));
    vec4 cover = imageLoad(layers, ivec3(pixel, LAYER_COVER));
    vec3 albedo = meanWith(tint, tint.a, vec4(cues.albedo + cues.leastAlbedo, 0.0)).rgb;
    imageStore(layers, ivec3(pixel, LAYER_FINE_TINT), vec4(albedo, tint.a + 1.0));
    addToLayer(LAYER_SHAPE, pixel, cues.shape, tint.a);
    addToLayer(LAYER_FINE_SHARP, pixel, vec4(cues.sharpLight, 0.0), tint.a);
    cover.y = meanWith(cover, tint.a, vec4(cues.cover)).y;
    cover.z = max(tint.a > 0.0 ? cover.z : 0.0, maxOf(cues.sharpLight));
    imageStore(layers, ivec3(pixel, LAYER_COVER), cover);
}

// How much the cues vary around the pixel, roughly as a share of the display's range. It reads only layers that extra
// walks do not write, so the answer does not depend on the order of the invocations.
float detailAround(uvec2 pixel) {
    vec3 least = vec3(FAR);
    vec3 most = vec3(0.0);
    for (int i = 0; i < 9; ++i) {
        ivec2 other = clamp(ivec2(pixel) + ivec2(i % 3, i / 3) - 1, ivec2(0), ivec2(frame.size) - 1);
        vec3 cue = vec3(meanOf(imageLoad(layers, ivec3(other, LAYER_TINT)).rgb),
                        meanOf(imageLoad(layers, ivec3(other, LAYER_SHARP)).rgb),
                        imageLoad(layers, ivec3(other, LAYER_COVER)).x);
        least = min(least, cue);
        most = max(most, cue);
    }
    // The brightness of the scene is not known here, so a step in the sharp light counts by its ratio.
    float ofSharp = (most.y - least.y) / (most.y + least.y + 1e-30);
    return max(max(sqrt(most.x) - sqrt(max(least.x, 0.0)), SHARP_DETAIL * ofSharp), most.z - least.z);
}

// Extra walks come in fours and sixteens, since such runs of the sequence are stratified.
bool getsWalk(uvec2 pixel) {
    return frame.refinement == 0u || detailAround(pixel) > (frame.refinement <= 4u ? SLIGHT_DETAIL : STRONG_DETAIL);
}

void addWalk(uvec2 pixel) {
    Cues cues = Cues(vec3(0.0), 0.0, vec4(0.0), vec3(0.0), vec3(0.0), vec2(0.0, FAR), 0.0, 0.0, 0.0, false);
    Path camera = start(pixel, 0u);
    float cosine = depthAlong(camera.ray.direction);
    for (int number = 0; number < (cues.needsSecondWalk ? 2 : 1); ++number) {
        Walk walk = Walk(camera, 1.0, 1.0, 0.0, false, true, number == 1);
        while (walk.path.events < 4u * MOST_MIRRORS) {
            if (!advance(cues, walk, cosine)) break;
        }
    }
    float checksum =
        sumOf(cues.shape) + sumOf(cues.albedo + cues.sharpLight + cues.sampledLight) + cues.surfaceParallax;
    if (!loopsStillRun() || !isFinite(vec3(checksum))) {
        atomicAdd(counters.discarded, uint(frame.refinement == 0u));
    } else if (frame.refinement > 0u || storeOwn(cues, pixel, samplePixelOffset(draw(camera, FOR_PIXEL)))) {
        storeFine(cues, pixel);
    }
}

void main() {
    uvec2 pixel;
    if (!findOwnPixel(pixel)) return;
    // After a checkpoint from the middle of a sweep, some pixels have had their turn already.
    ivec3 texel = ivec3(pixel, LAYER_FINE_SHARP);
    if (imageLoad(layers, texel).a > float(frame.sweeps)) return;
    if (getsWalk(pixel)) addWalk(pixel);
    imageStore(layers, texel, vec4(imageLoad(layers, texel).rgb, frame.sweeps + 1u));
}
