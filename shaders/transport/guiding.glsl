// The hooks through which the stages tell the guide of light/guide.glsl what happened, and ask it for a direction.
// Without FEATURE_GUIDING each does nothing, or answers as the material alone would.
#include "bsdf/bsdf.glsl"
#include "transport/state.glsl"

// How often the guide draws the next direction in the material's place.
float guidedShare(Guide guide, Bsdf bsdf) {
    return HAS(FEATURE_GUIDING) ? guide.share * diffuseShare(bsdf) : 0.0;
}

// Returns whether the guide has drawn `direction`. If not, u is still good for the material.
bool drawGuided(Guide guide, Bsdf bsdf, inout vec3 u, out vec3 direction) {
    if (!HAS(FEATURE_GUIDING) || !choose(guidedShare(guide, bsdf), u.x)) return false;
    direction = sampleGuide(guide, u.xy);
    return true;
}

// The density of a direction that the material alone would draw with `pdf`.
float guidedPdf(Guide guide, Bsdf bsdf, float pdf, vec3 direction) {
    float share = guidedShare(guide, bsdf);
    return share > 0.0 ? mix(pdf, guidePdf(guide, direction * guide.axes), share) : pdf;
}

// How many of the shadow rays from here are worth tracing.
float shadowChance(Guide guide, Bsdf bsdf) {
    return HAS(FEATURE_GUIDING) && !bsdf.transmits ? mix(1.0, guide.shadowChance, diffuseShare(bsdf)) : 1.0;
}

bool trainsGuide(Bsdf bsdf) {
    return HAS(FEATURE_GUIDING) && frame.training != 0u && diffuseShare(bsdf) > 0.25;
}

// Roughly what a ray from here will add to the picture.
vec3 expectedLight(Path path, Guide guide, Bsdf bsdf) {
    return path.throughput * albedo(bsdf) * diffuseShare(bsdf) * guide.radiance * frame.guideRadiance / GUIDE_UNIT;
}

// The path's ray has ended, and `light` is what it found or is expected to.
void noteArrival(inout Path path, vec3 light) {
    if (!HAS(FEATURE_GUIDING)) return;
    if (path.bounces == 0u && path.hit.instance != NONE && showsBackground(path))
        path.training.depth = path.hit.distance;
    train(path.training.ofRay, light, unitFloat(path.salt));
}

// A shadow ray is about to leave.
void noteAiming(inout Path path, Guide guide, Bsdf bsdf) {
    path.training.ofShadow = path.training.ofRay;
    path.training.ofDirect =
        trainsGuide(bsdf) ? directTrainingSample(guide, path.throughput * albedo(bsdf)) : NO_TRAINING;
}

void noteAimingFromMedium(inout Path path) {
    path.training.ofShadow = path.training.ofRay;
    path.training.ofDirect = NO_TRAINING;
}

void noteShadow(Path path, vec3 light) {
    if (!HAS(FEATURE_GUIDING)) return;
    train(path.training.ofShadow, light, unitFloat(path.salt));
    train(path.training.ofDirect, light, unitFloat(path.salt));
}

// The path has a new ray, drawn with `pdf`. A lesson runs on through mirrors and glass, which is how caustics are
// learnt.
void noteScattering(inout Path path, Guide guide, Bsdf bsdf, float pdf) {
    if (diffuseShare(bsdf) > 0.25) path.training.ofRay = NO_TRAINING;
    if (trainsGuide(bsdf))
        path.training.ofRay =
            indirectTrainingSample(guide, path.ray.direction * guide.axes, pdf, path.throughput, path.salt);
}

// Surveys the scene's scale.
void noteFinish(Path path, inout Counters tally) {
    float radiance = meanOf(path.radiance);
    bool tells = path.training.depth > 0.0 && radiance > 1e-20 && radiance < FAR;
    if (!HAS(FEATURE_GUIDING) || frame.surveying == 0u || !tells) return;
    ++tally.surveyed;
    tally.logDistances += int(round(SURVEY_UNIT * log2(path.training.depth)));
    tally.logRadiances += int(round(SURVEY_UNIT * log2(radiance)));
}
