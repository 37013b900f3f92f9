// The hooks that connect the stages to path guiding (light/guide.glsl), both to sample directions and to record
// training samples. Without FEATURE_GUIDING they have no effect, and sampling uses the BSDF alone.
#include "bsdf/bsdf.glsl"
#include "transport/state.glsl"

// The probability of sampling the next direction from the guide instead of from the BSDF.
float guidedShare(Guide guide, Bsdf bsdf) {
    return HAS(FEATURE_GUIDING) ? guide.share * diffuseShare(bsdf) : 0.0;
}

// Returns true if `direction` was sampled from the guide. Otherwise u is still uniform, and can be used for the BSDF.
bool drawGuided(Guide guide, Bsdf bsdf, inout vec3 u, out vec3 direction) {
    if (!HAS(FEATURE_GUIDING) || !choose(guidedShare(guide, bsdf), u.x)) return false;
    direction = sampleGuide(guide, u.xy);
    return true;
}

// The pdf of `direction` under the mixture of guide and BSDF sampling, given the BSDF's own `pdf`.
float guidedPdf(Guide guide, Bsdf bsdf, float pdf, vec3 direction) {
    float share = guidedShare(guide, bsdf);
    return share > 0.0 ? mix(pdf, guidePdf(guide, direction * guide.axes), share) : pdf;
}

// The probability of tracing a shadow ray from here. It is lower where the guide has learnt that direct light matters
// little.
float shadowChance(Guide guide, Bsdf bsdf) {
    return HAS(FEATURE_GUIDING) && !bsdf.transmits ? mix(1.0, guide.shadowChance, diffuseShare(bsdf)) : 1.0;
}

bool trainsGuide(Bsdf bsdf) {
    return HAS(FEATURE_GUIDING) && frame.training != 0u && diffuseShare(bsdf) > 0.25;
}

// A rough estimate of what a ray scattered from here will contribute to the pixel, from the cell's mean radiance.
vec3 expectedLight(Path path, Guide guide, Bsdf bsdf) {
    return path.throughput * albedo(bsdf) * diffuseShare(bsdf) * guide.radiance * frame.guideRadiance / GUIDE_UNIT;
}

// Called when the path's ray has ended. `light` is the contribution found there, plus the estimate of what further
// bounces will add.
void noteArrival(inout Path path, vec3 light) {
    if (!HAS(FEATURE_GUIDING)) return;
    if (path.bounces == 0u && path.hit.instance != NONE && showsBackground(path))
        path.training.depth = path.hit.distance;
    train(path.training.ofRay, light, unitFloat(path.salt));
}

// Called when next-event estimation creates a shadow ray. Its result arrives after the next direction has been sampled,
// so the training samples that it belongs to are saved now.
void noteShadowRay(inout Path path, Guide guide, Bsdf bsdf) {
    path.training.ofShadow = path.training.ofRay;
    path.training.ofDirect =
        trainsGuide(bsdf) ? directTrainingSample(guide, path.throughput * albedo(bsdf)) : NO_TRAINING;
}

void noteShadowRayFromMedium(inout Path path) {
    path.training.ofShadow = path.training.ofRay;
    path.training.ofDirect = NO_TRAINING;
}

void noteShadow(Path path, vec3 light) {
    if (!HAS(FEATURE_GUIDING)) return;
    train(path.training.ofShadow, light, unitFloat(path.salt));
    train(path.training.ofDirect, light, unitFloat(path.salt));
}

// Called when the path has a new ray, sampled with density `pdf`. At mirrors and glass the previous training sample
// stays active, so that the guide learns the directions of caustics.
void noteScattering(inout Path path, Guide guide, Bsdf bsdf, float pdf) {
    if (diffuseShare(bsdf) > 0.25) path.training.ofRay = NO_TRAINING;
    if (trainsGuide(bsdf))
        path.training.ofRay =
            indirectTrainingSample(guide, path.ray.direction * guide.axes, pdf, path.throughput, path.salt);
}

// During the survey, sums the logarithms of the first hit's distance and of the path's radiance. The host derives
// frame.guideDistance and frame.guideRadiance from them.
void noteFinish(Path path, inout Counters tally) {
    float radiance = meanOf(path.radiance);
    bool tells = path.training.depth > 0.0 && radiance > 1e-20 && radiance < FAR;
    if (!HAS(FEATURE_GUIDING) || frame.surveying == 0u || !tells) return;
    ++tally.surveyed;
    tally.logDistances += int(round(SURVEY_UNIT * log2(path.training.depth)));
    tally.logRadiances += int(round(SURVEY_UNIT * log2(radiance)));
}
