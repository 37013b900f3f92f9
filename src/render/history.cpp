#include "render/history.h"

#include "pack/motion.h"

namespace lucida {
namespace {

// The numbers of samples at which the past has faded out. What an edit has made wrong must go sooner than the slight
// blur that a moving camera leaves.
constexpr float pastFadedAt = 16;
constexpr float editedPastFadedAt = 4;
constexpr int framesToForget = 3;  // that follow an edit
constexpr float filterFadesFrom = 8;
constexpr int historyFilterLevels = 4;

bool differsInContent(Scene past, const Scene& present) {
    past.camera = present.camera;
    past.film.width = present.film.width;
    past.film.height = present.film.height;
    return past != present;
}

}  // namespace

Request withHistory(Request request, bool refines) {
    request.tracksNoise = request.splitsBounces = true;
    request.cueSamples = History::fadedAt;
    request.extraWalks = refines ? 4 : 0;
    return request;
}

void History::beginFrame(const Scene& scene, float share) {
    if (present_.isJoined) std::swap(past_, present_);
    present_.scene = tracedPart(scene);
    present_.isJoined = false;
    share_ = share;
    film_ = scene.film;

    const Scene& before = past_.isJoined ? past_.scene : present_.scene;
    framesSinceEdit_ = differsInContent(before, present_.scene) ? 0 : std::min(framesSinceEdit_, framesToForget) + 1;
    if (!past_.isJoined) framesSinceEdit_ = framesToForget + 1;
    lenses_ = {packLens(scene), packLens(before)};
    const std::vector<vec4> rows = packMotion(before, scene);
    motions_.assign(rows);
    lastMotion_ = static_cast<uint>(rows.size() / 3 - 1);
}

void History::develop(const Renderer& renderer, Darkroom& darkroom, bool staysDenoised) {
    const Layers& layers = renderer.layers();
    makeRoom(layers.size(), layers.has(Layer::Matte));
    const auto samples = static_cast<float>(renderer.progress().samples);
    const bool isEdited = framesSinceEdit_ == 0;
    const float trust =
        1 - glm::smoothstep(1.0F, framesSinceEdit_ <= framesToForget ? editedPastFadedAt : pastFadedAt, samples);
    const float faded =
        staysDenoised || share_ < 1 ? 0 : glm::smoothstep(filterFadesFrom, static_cast<float>(fadedAt), samples);

    gl::Bindings shared = layers.forReading();
    shared.reads("cueLayers", layers.array(LayerGroup::Cue))
        .reads("partLayers", layers.array(LayerGroup::PathParts))
        .reads("past", past_.isJoined ? *past_.slices : layers.array(LayerGroup::Cue))
        .reads("motions", motions_)
        .constant("lastMotion", lastMotion_)
        .constant("lenses", lenses_)
        .constant("trust", past_.isJoined ? trust : 0)
        .constant("faded", faded)
        .constant("share", share_)
        .constant("exposure", exposureOf(layers))
        .constant("isEdited", isEdited)
        .constant("isAfterEdit", !isEdited && framesSinceEdit_ <= framesToForget)
        .constant("hasWideFilter", film_.filter != Filter::Box)
        .constant("hasMatte", hasMatte_)
        .constant("hasAlpha", film_.hasCoverage())
        .constant("solid", film_.solid())
        .constant("seesThroughGlass", film_.seesThroughGlass);
    darkroom.beginWith(layers, [&](Steps& steps, const gl::Texture& result) {
        queueJoining(steps, shared, result);
        queueFiltering(steps, shared, result);
    });
}

// It need only be roughly the display's, so an automatic exposure is metered from the raw samples.
float History::exposureOf(const Layers& layers) {
    if (!film_.display.autoExposure) return std::exp2(film_.display.exposure);
    overview_.take(layers[Layer::Light], Film());  // the layer's alpha is no coverage
    return share_ * std::exp2(film_.display.exposure + overview_.meter());
}

void History::clear() {
    past_ = {};
    present_ = {};
    scratch_.reset();
}

void History::makeRoom(ivec2 size, bool hasMatte) {
    if (std::exchange(hasMatte_, hasMatte) != hasMatte) {
        past_ = {};
        present_.slices.reset();
        scratch_.reset();
    }
    const auto array = [&](int slices) { return gl::Texture(GL_TEXTURE_2D_ARRAY, GL_RGBA32F, {size, slices}); };
    if (!present_.slices || present_.slices->size() != size) present_.slices = array(hasMatte ? 10 : 7);
    const int signals = hasMatte ? 3 : 2;
    if (!scratch_ || scratch_->comparisons.size() != size)
        scratch_ = {array(4 * signals), {array(signals), array(signals)}};
}

// The result's image is free until the last step, so it holds the mismatches meanwhile.
void History::queueJoining(Steps& steps, const gl::Bindings& shared, const gl::Texture& result) {
    gl::Bindings joining = shared;
    joining.writes("present", *present_.slices);
    present_.isJoined = false;
    steps.addKernel("history/gather.comp", result.size(), gl::Bindings(joining).writes("mismatches", result));
    steps.addKernel("history/reproject.comp", result.size(),
                    gl::Bindings(joining).reads("mismatches", result).writes("comparisons", scratch_->comparisons));
    steps.addKernel("history/blend.comp", result.size(),
                    joining.reads("comparisons", scratch_->comparisons).writes("filtered", scratch_->signals[0]));
}

void History::queueFiltering(Steps& steps, const gl::Bindings& shared, const gl::Texture& result) {
    const auto reading = [&](int level) {
        return gl::Bindings(shared).reads("joined", *present_.slices).reads("signals", scratch_->signals[level % 2]);
    };
    for (int level = 0; level < historyFilterLevels; ++level) {
        steps.addKernel(
            "history/filter.comp", result.size(),
            reading(level).constant("stride", 1 << level).writes("filtered", scratch_->signals[1 - level % 2]));
    }
    const gl::Texture& pictures = scratch_->signals[1 - historyFilterLevels % 2];
    steps.addKernel("history/compose.comp", result.size(), reading(historyFilterLevels).writes("pictures", pictures));
    steps.addKernel(
        "history/stabilize.comp", result.size(),
        gl::Bindings(shared).reads("pictures", pictures).writes("present", *present_.slices).writes("result", result));
    steps.add([this] { return present_.isJoined = true; });
}

}  // namespace lucida
