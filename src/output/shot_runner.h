#pragma once

#include "output/sequence_files.h"
#include "output/shots.h"
#include "render/session.h"

namespace lucida {

// Renders a shot to its files, a little at a time, for the commands and the viewer alike. It must be made, used and
// destroyed in the pipeline's session.
class ShotRunner {
public:
    struct Progress {
        int pictures = 0;  // that this run has to make, without those that an earlier one has left
        int made = 0;
        double fraction = 0;
        RenderProgress total;  // summed over the pictures, but with the samples of the latest
        ivec2 size{0};
        bool isDeveloping = false;
    };

    // This uploads the first picture's scene, and resumes its checkpoint.
    ShotRunner(Pipeline& pipeline, Shot shot, Warnings& warnings);

    // Works for about `seconds`. Returns whether it has ended.
    bool advance(double seconds);
    // Takes no more samples, but `advance` must still be called until the end. With `savesUnfinished`, the picture in
    // hand is saved as it is; otherwise only its checkpoint is.
    void stop(bool savesUnfinished);

    Progress progress() const;
    const Still* still() const { return still_ ? &*still_ : nullptr; }  // the picture in hand
    Path movieFolder() const { return files_ ? files_->movieFolder() : Path(); }

private:
    bool isSteady(const Scene& scene) const;
    std::optional<int> lackedBefore(int frame) const;
    void meterOnce();
    void beginPicture();
    void endPicture();

    Pipeline& pipeline_;
    Shot shot_;
    Warnings& warnings_;
    std::optional<SequenceFiles> files_;  // none for a single picture
    std::vector<int> missing_{1};
    std::optional<float> meteredStops_;  // for all frames
    std::optional<Still> still_;
    bool isLeadIn_ = false;  // the picture in hand has no files: a later frame draws on it
    Progress ended_;         // of the pictures before the one in hand
    bool isStopped_ = false;
};

}  // namespace lucida
