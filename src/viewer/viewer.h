#pragma once

#include "viewer/panel.h"
#include "viewer/window.h"

namespace lucida {

// The interactive program: a picture that converges, and a panel beside it.
class Viewer {
public:
    // `file` and `assignments` are as for loadScene.
    Viewer(const std::string& file, const std::vector<std::string>& assignments, ivec2 windowSize);

    bool isOpen() const { return !files_.hasQuit(); }
    void frame();
    // What dropping a file on the window does.
    void drop(const std::string& file) { files_.open(file); }
    bool isBusy() const { return files_.isBusy(); }

    const Document& document() const { return document_; }
    const Viewport& viewport() const { return *viewport_; }
    const Widgets& widgets() const { return widgets_; }

private:
    ivec2 pictureSize() const;
    void navigate();
    void click();
    void press(Window::Key key);
    void frameSelection();
    void render();
    void saveScreenshot();

    Document document_;
    Window window_;
    std::optional<Viewport> viewport_{std::in_place};
    Widgets widgets_;
    FileFlow files_{document_};
    Panel panel_{document_, files_, widgets_};
};

}  // namespace lucida
