#pragma once

#include "viewer/workbench.h"

namespace lucida {

// Rendering to files: the settings, most of which belong to the scene, and then the progress.
class StillDialog {
public:
    enum class Kind { Still, AllShots, Film };

    explicit StillDialog(Workbench& bench) : bench_(bench) {}

    void open(Kind kind = Kind::Still);
    bool isOpen() const { return isOpen_; }
    bool isRunning() const { return !files_.empty(); }
    // Saves what a running render has, or else closes.
    void wrapUp();
    void draw();

private:
    void drawSettings();
    void drawMotion();
    void drawProgress();
    void start();
    void finish();

    Workbench& bench_;
    Kind kind_ = Kind::Still;
    bool isOpen_ = false;
    bool wantsToStart_ = false;
    std::vector<Path> files_;  // one for each shot that is running
    std::string file_;
    std::string namedAfter_;
    std::string mayReplace_;
    std::string problem_;
    bool hasLayers_ = false;
    SequenceOptions motion_{.turns = true};
    Stopwatch stopwatch_;
};

}  // namespace lucida
