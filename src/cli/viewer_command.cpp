#include "cli/commands.h"
#include "core/stop_signal.h"

#if LUCIDA_HAS_VIEWER
#include "viewer/viewer.h"
#endif

namespace lucida {

void viewerCommand([[maybe_unused]] const ViewerOptions& options) {
#if LUCIDA_HAS_VIEWER
    Viewer viewer(options.scene.file, options.scene.assignments, options.size);
    if (options.gallery) viewer.startGallery(*options.gallery);
    while (viewer.isOpen() && !StopSignal::raised()) viewer.frame();
    if (viewer.isOpen())
        throw Stopped("stopped{}", viewer.document().isModified() ? "; the next start offers the unsaved work" : "");
#else
    throw Error("this Lucida was built without the viewer; see lucida render --help");
#endif
}

}  // namespace lucida
