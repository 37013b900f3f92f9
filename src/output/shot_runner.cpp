#include "output/shot_runner.h"

#include "output/checkpoint.h"
#include "output/preview.h"
#include "render/overview.h"

namespace lucida {
namespace {

Path checkpointOfFrame(const Path& checkpoint, int frame) {
    return checkpoint.empty() ? Path() : Path(checkpoint) += fmt::format(".frame{}", frame);
}

}  // namespace

ShotRunner::ShotRunner(Pipeline& pipeline, Shot shot, Warnings& warnings)
    : pipeline_(pipeline), shot_(std::move(shot)), warnings_(warnings) {
    if (shot_.sequence.options().isSequence()) {
        missing_ = files_.emplace(shot_.sequence, shot_.options).frames();
        if (missing_.empty())
            warnings_.push_back(fmt::format("the range holds none of the {} frames", shot_.sequence.count()));
        std::erase_if(missing_, [&](int frame) {
            throwIfCancelled();
            return files_->has(frame);
        });
    }
    ended_.pictures = static_cast<int>(missing_.size());
    pipeline_.darkroom.cancel();
    pipeline_.history.clear();
    pipeline_.steadier.clear();
    if (missing_.empty()) return;
    if (shot_.sequence.options().range.step > 1 && isSteady(shot_.sequence.scene(missing_[0]))) {
        warnings_.push_back(
            fmt::format("each frame draws on the {} before it, which are rendered too; a range such as 2/4, or "
                        "--no-steady, is quicker",
                        Steadier::reach));
    }
    if (files_) meterOnce();
    beginPicture();
}

// A film whose frames were metered one by one would pump, and a sweep of a light's strength would show nothing. Only a
// sweep of the sun is left to that, since dusk is a thousand times darker than noon.
void ShotRunner::meterOnce() {
    const Scene first = shot_.sequence.scene(1);
    const std::optional<Sweep>& sweep = shot_.sequence.options().sweep;
    if (!first.film.display.autoExposure || (sweep && sweep->key.starts_with("sky.sun."))) return;
    Overview overview;
    overview.take(renderPreview(pipeline_.renderer(), pipeline_.darkroom, first, warnings_), first.film);
    meteredStops_ = overview.meter();
}

// With fewer samples a film is a preview, which should be quick, and with more it hardly shimmers. Each pixel must have
// as many cues as paths, and each frame the same number, whichever run makes it.
bool ShotRunner::isSteady(const Scene& scene) const {
    const StillOptions& options = shot_.options;
    const int samples = options.samples.value_or(scene.still.samples);
    return options.steadies && !options.live && shot_.sequence.isContinuous() &&
           scene.still.denoiser != Denoiser::None && samples >= 4 && samples <= 128 && !options.seconds &&
           scene.render.noise == 0 && !scene.render.onlyBounce &&
           Still::canBeSteady(scene, options, pipeline_.renderer().device());
}

// The earliest frame that this one draws on and that has not been rendered.
std::optional<int> ShotRunner::lackedBefore(int frame) const {
    for (int earlier = frame - Steadier::reach; earlier < frame; ++earlier) {
        if ((earlier >= 1 || shot_.sequence.loops()) && !pipeline_.steadier.has(earlier)) return earlier;
    }
    return std::nullopt;
}

void ShotRunner::beginPicture() {
    int frame = missing_[ended_.made];
    Scene scene = shot_.sequence.scene(frame);
    const bool steadies = isSteady(scene);
    const std::optional<int> leadIn = steadies ? lackedBefore(frame) : std::nullopt;
    isLeadIn_ = leadIn.has_value();
    StillOptions options = shot_.options;
    if (leadIn) {
        frame = *leadIn;
        scene = shot_.sequence.scene(frame);
        options.outputs.clear();
        options.checkpoint.clear();
    } else if (files_) {
        options.outputs = files_->begin(frame);
        options.checkpoint = checkpointOfFrame(options.checkpoint, frame);
    }
    if (meteredStops_ && std::exchange(scene.film.display.autoExposure, false))
        scene.film.display.exposure += *meteredStops_;
    if (files_) options.shutter = shot_.sequence.shutter(frame);
    if (options.live) options.live->number = frame - 1;
    still_.emplace(pipeline_.renderer(), pipeline_.darkroom, std::move(scene), std::move(options), warnings_,
                   EarlierFrames{&pipeline_.history, steadies ? &pipeline_.steadier : nullptr, frame});
}

void ShotRunner::endPicture() {
    const bool isWritten = still_->isWritten();
    ended_ = progress();
    still_.reset();
    if (!isWritten || isLeadIn_) return;
    const int frame = missing_[ended_.made++];
    if (!files_) return;
    files_->finish(frame, warnings_);
    if (!shot_.options.checkpoint.empty()) removeCheckpoints(checkpointOfFrame(shot_.options.checkpoint, frame));
}

void ShotRunner::stop(bool savesUnfinished) {
    if (std::exchange(isStopped_, true) || !still_) return;
    if (savesUnfinished && !isLeadIn_) return still_->stop();
    still_->suspend();
    endPicture();
}

bool ShotRunner::advance(double seconds) {
    if (still_ && !still_->advance(seconds)) return false;
    if (still_) endPicture();
    if (!isStopped_ && ended_.made < ended_.pictures) {
        beginPicture();
        return false;
    }
    pipeline_.darkroom.cancel();
    pipeline_.steadier.clear();
    if (!files_) return true;
    std::vector<int> finished = files_->frames();
    if (ended_.made < ended_.pictures)
        std::erase_if(finished, [&](int frame) { return frame >= missing_[ended_.made]; });
    files_->assemble(finished, warnings_);
    return true;
}

ShotRunner::Progress ShotRunner::progress() const {
    Progress now = ended_;
    now.fraction = (now.made + (still_ && !isLeadIn_ ? still_->fraction() : 0)) / std::max(now.pictures, 1);
    if (!still_) return now;
    now.total = still_->progress().after(ended_.total);
    now.size = still_->scene().film.size();
    now.isDeveloping = still_->isDeveloping();
    return now;
}

}  // namespace lucida
