#pragma once

#include "support/shell.h"
#include "viewer/viewer.h"

namespace lucida::test {

// Drives the real window through the X server, as a person would. Files are saved in `folder`.
class Window : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    void open(const std::string& file, const std::vector<std::string>& assignments = {});
    // Sends xdotool's commands, and gives the viewer a few frames to take them in.
    void xdotool(const std::string& commands);
    void moveTo(vec2 point);
    void click(vec2 point, int button = 1);
    void drag(vec2 from, vec2 to, int button = 1);
    void clickOn(std::initializer_list<const char*> controls);
    // Replaces what a box holds.
    void enter(const std::string& control, const std::string& text);
    void minimise();
    // Saves the window as NAME.png, if LUCIDA_SCREENSHOTS names a folder. It then has its usual size, too.
    void screenshot(const std::string& name);
    void finishLoading();
    // Until the picture shows what has been asked for.
    void catchUp();
    void converge(int samples);

    // A point of a control, `along` it from left to right.
    vec2 on(const std::string& control, float along = 0.5F) const;
    vec2 middle() const { return viewer->bench().sight.size / 2.0F; }
    vec2 on(const Point& point) const { return viewer->bench().sight.project(point); }
    const Scene& scene() const { return viewer->document().scene; }

    bool waitsForSession = true;  // after each input
    Folder folder;
    std::unique_ptr<Viewer> viewer;

private:
    Path home_ = std::filesystem::current_path();
};

}  // namespace lucida::test
