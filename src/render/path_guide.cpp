#include "render/path_guide.h"

namespace lucida {
namespace {

// These count patches since the restart. From the first rebuild to the end of training, the distributions are rebuilt
// each time the count doubles.
constexpr uint surveyEnd = 24;
constexpr uint firstRebuild = 128;
constexpr uint firstDecision = 256;
constexpr uint fewestTrainingPatches =
    2048;  // and at least a whole pass, so that no part of a large picture is left out

constexpr std::int64_t sumCount = std::int64_t{gpu::GUIDE_CELLS} * (gpu::GUIDE_BINS + 2);

// Guiding repays its time where light comes from a few bright places, and sooner where paths are long, as indoors.
// Under an open sky it only spoils the stratification.
constexpr double leastProminence = 0.04;  // times the bounces of a path

}  // namespace

void PathGuide::prepare() {
    if (isPrepared()) return;
    builder_.emplace(prologueWithoutRays(device_) + gl::include("kernels/guide.comp"));
    sums_.reserve(sizeof(uint) * sumCount);
    table_.reserve(sizeof(vec4) * gpu::GUIDE_CELLS * gpu::GUIDE_TEXELS);
    sums_.clear();
    rebuild();  // a driver may compile only at first use
}

void PathGuide::restart(bool wanted, uint patchesOfPicture) {
    trainingEnd_ = std::max(fewestTrainingPatches, patchesOfPicture);
    // OpenGL promises far smaller tables than the guide needs, though only old software drivers stop there.
    isActive_ = wanted && device_.tableTexels >= sumCount;
    patches_ = 0;
    nextChange_ = surveyEnd;
    surveyed_ = logDistances_ = logRadiances_ = 0;
}

bool PathGuide::isTraining() const {
    return isActive_ && patches_ < trainingEnd_;
}

uint PathGuide::patchesUntilChange() const {
    return isTraining() ? nextChange_ - patches_ : std::numeric_limits<uint>::max();
}

void PathGuide::addTo(gpu::FrameBlock& frame, gl::Bindings& bindings) const {
    const auto geometricMean = [&](std::int64_t sum) {
        return static_cast<float>(std::exp2(static_cast<double>(sum) / gpu::SURVEY_UNIT /
                                            static_cast<double>(std::max<std::int64_t>(surveyed_, 1))));
    };
    frame.guideDistance = geometricMean(logDistances_);
    frame.guideRadiance = geometricMean(logRadiances_);
    frame.surveying = isTraining() && patches_ < surveyEnd ? 1 : 0;
    frame.training = isTraining() && patches_ >= surveyEnd ? 1 : 0;
    frame.guiding = isActive_ && patches_ >= firstRebuild ? 1 : 0;
    bindings.writes("guideSums", sums_).reads("guideTable", table_);
}

void PathGuide::note(const gpu::Counters& counters) {
    surveyed_ += counters.surveyed;
    logDistances_ += counters.logDistances;
    logRadiances_ += counters.logRadiances;
}

void PathGuide::advance(uint patches) {
    if (!isTraining() || (patches_ += patches) < nextChange_) return;
    nextChange_ = std::clamp(2 * patches_, firstRebuild, trainingEnd_);
    if (patches_ == surveyEnd) return sums_.clear();
    const auto visits = glm::dvec2(rebuild());
    const double paths = static_cast<double>(patches_ - surveyEnd) * gpu::PATCH_PIXELS;
    isActive_ = patches_ < firstDecision || visits.y > leastProminence * paths;
}

// Returns the totals of kernels/guide.comp, which tell whether guiding pays.
uvec2 PathGuide::rebuild() {
    gl::Buffer totals;
    totals.store(uvec2(0));
    gl::dispatch(*builder_, gl::Bindings().reads("guideSums", sums_).writes("table", table_).writes("Totals", totals),
                 {gpu::GUIDE_CELLS / gpu::GUIDE_CELLS_PER_LANE / 8, 1, 1});
    return totals.load<uvec2>();
}

}  // namespace lucida
