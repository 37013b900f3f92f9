#pragma once

#include "viewer/panel.h"
#include "viewer/window.h"

namespace lucida {

// The interactive program: a picture that converges, and a panel beside it.
class Viewer {
public:
    // `file` and `assignments` are as for loadScene.
    Viewer(const std::string& file, const std::vector<std::string>& assignments, ivec2 windowSize);

    bool isOpen() const { return window_.isOpen(); }
    void frame();

    const Scene& scene() const { return scene_; }
    const Viewport& viewport() const { return viewport_; }
    const Widgets& widgets() const { return panel_.widgets(); }

private:
    ivec2 pictureSize() const;
    void navigate();
    void saveScreenshot();
    void report(const Warnings& warnings);

    Assets assets_;
    Scene scene_;
    std::string name_;
    Window window_;
    Viewport viewport_;
    Panel panel_;
    std::string message_;
};

}  // namespace lucida
