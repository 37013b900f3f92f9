#pragma once

#include "viewer/gizmos.h"
#include "viewer/panel.h"
#include "viewer/pointer.h"

namespace lucida {

// The interactive program: a picture that converges, and a panel beside it.
class Viewer {
public:
    // `file` and `assignments` are as for loadScene.
    Viewer(const std::string& file, const std::vector<std::string>& assignments, ivec2 windowSize);
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;
    // Unless the user has quit, unsaved work is kept for the next start to offer.
    ~Viewer() { document_.close(!files_.hasQuit()); }

    bool isOpen() const { return !files_.hasQuit() || viewport().isShooting(); }
    // After a reset of the device it goes on in a new window. If the device fails for good, it saves unsaved changes to
    // a new file before it throws.
    void frame();
    // What dropping files on the window does.
    void drop(const std::vector<std::string>& files);
    void startGallery(uint seed) { gallery_.start(seed); }
    bool isBusy() const {
        return files_.isBusy() || still_.isRunning() || viewport().isShooting() || viewport().hasQuestionsPending();
    }
    bool hasInputWaiting() const { return window_->hasInputWaiting(); }

    const Document& document() const { return document_; }
    const Workbench& bench() const { return bench_; }
    const Viewport& viewport() const { return *bench_.viewport; }
    const Gallery& gallery() const { return gallery_; }

private:
    void serve();
    void serveOrRecover();
    void takeNews();
    void edit();
    bool isEditable() const;
    void press(Window::Key key);
    void frameSelection();
    void pressForSelection(Window::Key key, const Selection& selection);
    void render();
    void saveScreenshot();

    Document document_;
    std::optional<Window> window_;
    int resets_ = 0;  // in quick succession
    Stopwatch sinceReset_;
    Workbench bench_{document_};
    FileFlow files_{bench_};
    StillDialog still_{bench_};
    Gallery gallery_;
    Panel panel_{bench_, files_, still_, gallery_};
    Pointer pointer_{bench_};
    Gizmos gizmos_{bench_};
    bool isToFit_ = false;  // a bare model to the window, once that has a size
};

}  // namespace lucida
