#pragma once

#include "pack/features.h"
#include "scene/scene.h"

namespace lucida {

// Packs the camera, the film and the render settings into their uniform block. The members that change as rendering
// goes on, such as sample counts, are left at zero for the renderer to fill in.
gpu::FrameBlock packFrame(const Scene& scene);

// The kernel features that are needed to render with these settings.
Features featuresOf(const gpu::FrameBlock& frame);

// A bound by which the first job after a change is sized. Russian roulette ends nearly all paths before 16 bounces.
uint mostRaysOfAPath(const gpu::FrameBlock& frame, const Features& features);

}  // namespace lucida
