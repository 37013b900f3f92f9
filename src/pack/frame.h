#pragma once

#include "pack/features.h"
#include "scene/scene.h"

namespace lucida {

// The share of shadow rays that lamps get, however much brighter the sky and the sun are. In the open such lamps add
// little to the picture. They may be all that lights it under a roof, or once lights are linked or mixed.
constexpr float leastLocalChance(bool maySkyBeShutOut) {
    return maySkyBeShutOut ? 0.2F : 0.04F;
}

// Packs the camera, the film and the render settings into their uniform block. The members that change as rendering
// goes on, such as sample counts, are left at zero for the renderer to fill in. `leastLocalChance` gets the value that
// suits any scene, and the renderer lowers it in the open.
gpu::FrameBlock packFrame(const Scene& scene);

// The kernel features that are needed to render with these settings.
Features featuresOf(const gpu::FrameBlock& frame);

// A bound by which the first job after a change is sized. Russian roulette ends nearly all paths before 16 bounces.
uint mostRaysOfAPath(const gpu::FrameBlock& frame, const Features& features);

}  // namespace lucida
