#pragma once

#include "generate/stage.h"

namespace lucida {

// How a motif is best looked at. The camera stands towards +Z.
struct Viewpoint {
    vec3 subject;       // in focus
    float halfHeight;   // of the view there
    vec2 elevations;    // the range, in degrees
    float swing = 180;  // degrees that the camera may go round to either side
};

// Builds one of several kinds of composition.
Viewpoint buildMotif(Stage& stage);

}  // namespace lucida
