#include "output/shot_runner.h"

#include "output/checkpoint.h"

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
    if (!missing_.empty()) beginPicture();
}

void ShotRunner::beginPicture() {
    const int frame = missing_[ended_.made];
    StillOptions options = shot_.options;
    if (files_) {
        options.outputs = files_->begin(frame);
        options.checkpoint = checkpointOfFrame(options.checkpoint, frame);
        options.shutter = shot_.sequence.shutter(frame);
    }
    if (options.live) options.live->number = frame - 1;
    if (ended_.made == 0) pipeline_.history.clear();
    still_.emplace(pipeline_.renderer(), pipeline_.darkroom, shot_.sequence.scene(frame), std::move(options), warnings_,
                   &pipeline_.history);
}

void ShotRunner::endPicture() {
    const bool isWritten = still_->isWritten();
    ended_ = progress();
    still_.reset();
    if (!isWritten) return;
    const int frame = missing_[ended_.made++];
    if (!files_) return;
    files_->finish(frame, warnings_);
    if (!shot_.options.checkpoint.empty()) removeCheckpoints(checkpointOfFrame(shot_.options.checkpoint, frame));
}

void ShotRunner::stop(bool savesUnfinished) {
    if (std::exchange(isStopped_, true) || !still_) return;
    if (savesUnfinished) return still_->stop();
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
    if (!files_) return true;
    std::vector<int> finished = files_->frames();
    if (ended_.made < ended_.pictures)
        std::erase_if(finished, [&](int frame) { return frame >= missing_[ended_.made]; });
    files_->assemble(finished, warnings_);
    return true;
}

ShotRunner::Progress ShotRunner::progress() const {
    Progress now = ended_;
    now.fraction = (now.made + (still_ ? still_->fraction() : 0)) / std::max(now.pictures, 1);
    if (!still_) return now;
    now.total = still_->progress().after(ended_.total);
    now.size = still_->scene().film.size();
    now.isDeveloping = still_->isDeveloping();
    return now;
}

}  // namespace lucida
