#pragma once

#include "io/scene/scene_identity.h"
#include "io/scene/scene_reader.h"
#include "output/shutter.h"
#include "output/still.h"

namespace lucida {

struct Sweep {
    std::string key;
    std::vector<std::string> values;  // if there are none, it runs `from` one number `to` another
    double from = 0;
    double to = 0;
    bool isLogarithmic = false;
};

// Frames count from 1, and both ends belong to the range.
struct FrameRange {
    int first = 1;
    std::optional<int> last;
    int step = 1;
    std::optional<int> parts;  // if set, the range is instead number `first` of this many runs of consecutive frames
};

struct SequenceOptions {
    bool turns = false;  // the camera does
    bool spins = false;  // the product does
    float arc = 360;     // degrees, of either
    bool eases = false;
    std::optional<Sweep> sweep;
    bool animates = false;
    double framesPerSecond = 24;
    std::optional<double> startSeconds;  // of the animation; a single picture has it too
    std::optional<int> frames;
    FrameRange range;
    double shutter = 0;

    bool isSequence() const { return turns || spins || sweep || animates; }
};

// The scenes of a turntable, a sweep or an animation, or of several at once. Each frame is a function of the scene
// that the sequence began with and of its number, so no file that is saved meanwhile changes it.
class Sequence {
public:
    // Throws if any value of a sweep is wrong, since that should not take a night of rendering to find.
    Sequence(SceneDraft base, SequenceOptions options);

    const SequenceOptions& options() const { return options_; }
    int count() const { return count_; }
    // Whether each frame follows on from the one before, as in a film, and is not just another picture on a sheet.
    bool isContinuous() const;
    // Whether the last frame leads into the first. Frames with numbers below 1 then exist too.
    bool loops() const {
        return (options_.turns || options_.spins) && isWholeTurn() && !options_.sweep && !options_.animates;
    }
    // Frames count from 1. What can move between them is taken a `moment` of a frame later.
    Scene scene(int frame, double moment = 0) const;
    Shutter shutter(int frame) const;
    std::string label(int frame) const;
    // Differs if the frame's scene does, or any file that it is made from.
    ContentHash fingerprint(int frame) const { return fingerprintOf(scene(frame), variants_[0].assets()); }
    // What makes a finished frame of an earlier run good for this one, besides its scene.
    std::string plan(const StillOptions& still) const;

private:
    bool isWholeTurn() const { return std::fmod(options_.arc, 360.0F) == 0; }
    std::string description() const;
    std::string sweptValue(int frame, double moment = 0) const;
    Edit sweepEdit(int frame, double moment = 0) const;
    size_t variantOf(int frame) const;
    double secondsAt(double frame) const;
    float degreesAt(double frame) const;
    int naturalCount() const;
    Camera framingCamera(const SceneDraft& base) const;
    void holdCameraAndExposure(SceneDraft& base) const;
    void prepareSweep(const SceneDraft& base);
    void pose(SceneDraft& draft, double frame) const;

    SequenceOptions options_;
    Scene base_;
    // One for each listed value of a sweep, with its files loaded; otherwise just one.
    std::vector<SceneDraft> variants_;
    Point pivot_;  // of a spin
    bool sweepsIntegers_ = false;
    int count_ = 1;
};

}  // namespace lucida
