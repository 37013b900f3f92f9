#pragma once

#include "viewer/workbench.h"

namespace lucida {

// "Render still": its settings, which belong to the scene, and then its progress.
class StillDialog {
public:
    explicit StillDialog(Workbench& bench) : bench_(bench) {}

    void open();
    bool isOpen() const { return isOpen_; }
    // Saves what a running render has, or else closes.
    void wrapUp();
    void draw();

private:
    void drawSettings();
    void drawProgress(Still& still);
    void start();

    Workbench& bench_;
    bool isOpen_ = false;
    bool wantsToStart_ = false;
    bool isRunning_ = false;
    double fraction_ = 0;
    std::string file_;
    std::string namedAfter_;
    std::string mayReplace_;
    std::string problem_;
    bool hasLayers_ = false;
    Stopwatch stopwatch_;
};

}  // namespace lucida
