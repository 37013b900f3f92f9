#pragma once

#include "cli/commands.h"
#include "io/scene/assets.h"

namespace lucida {

// The scenes of a turntable, a sweep or an animation, or of several at once. Each frame depends only on its number.
class Sequence {
public:
    Sequence(SceneOptions scene, SequenceOptions options, Assets& assets);

    int count() const { return count_; }
    Scene scene(int frame) const;  // from 1
    std::string label(int frame) const;
    std::string description() const;  // of all that makes its frames differ

private:
    std::vector<std::string> posesAt(double seconds) const;
    std::string sweptValue(int frame) const;
    double secondsAt(int frame) const;
    float degreesAt(int frame) const;
    int naturalCount() const;
    Camera framingCamera() const;
    void holdCamera();
    void checkSweep() const;

    SceneOptions source_;
    SequenceOptions options_;
    Assets& assets_;
    Scene base_;
    bool sweepsIntegers_ = false;
    int count_ = 1;
};

}  // namespace lucida
