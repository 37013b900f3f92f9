#pragma once

#include "viewer/file_flow.h"
#include "viewer/gallery.h"
#include "viewer/still_dialog.h"

namespace lucida {

// The column at the right of the picture: menus, progress, a page of controls, and messages.
class Panel {
public:
    Panel(Workbench& bench, FileFlow& files, StillDialog& still, Gallery& gallery)
        : bench_(bench), files_(files), still_(still), gallery_(gallery) {}

    static float width();
    // `pointed` is the radiance under the pointer.
    void draw();

private:
    void drawFileMenu();
    void drawMenus();
    void drawProgress();
    void drawPage();
    void drawFooter();

    Workbench& bench_;
    FileFlow& files_;
    StillDialog& still_;
    Gallery& gallery_;
    Tab shownTab_ = Tab::Camera;
    float footerHeight_ = 0;
};

}  // namespace lucida
