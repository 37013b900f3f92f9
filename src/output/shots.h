#pragma once

#include "output/sequence.h"

namespace lucida {

// One look in one view: a picture, or all the frames of a sequence.
struct Shot {
    Sequence sequence;
    // For a sequence, an output is a film, a name with #### for each frame's number, or else a contact sheet.
    StillOptions options;
};

// What a command or a press of Start asks for.
struct ShotRequest {
    std::string file;                // the scene's, for messages; it may be empty
    std::vector<std::string> looks;  // with none, the scene is taken as it is
    std::vector<std::string> views;
    std::vector<std::string> assignments;  // KEY=VALUE; these win over a look
    SequenceOptions sequence;
    StillOptions still;
    bool dresses = false;         // puts a bare model into a studio
    bool namesEveryShot = false;  // puts a look's or a view's name into the files' names even if there is only one
};

// Each look in each view. The view is applied first, so that a look's camera keys act on it. All of the scenes are read
// here and share their models, so a mistake in the last one does not take a night of rendering to find.
std::vector<Shot> listShots(const SceneDraft& scene, const ShotRequest& request);

// A single picture of a finished scene.
Shot shotOf(Scene scene, StillOptions options, Assets& assets);

// Puts a look's or a view's name in place of {look} or {view}. If the names must differ and there is no such mark, the
// name goes at the end. A name can never lead into another folder.
std::string withShotName(std::string output, std::string_view kind, std::string_view name, bool mustDiffer);

}  // namespace lucida
