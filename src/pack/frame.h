#pragma once

#include "pack/features.h"
#include "scene/scene.h"

namespace lucida {

// The camera, film and settings, before any sample is taken.
gpu::FrameBlock packFrame(const Scene& scene);

// The kernel features that those take.
Features featuresOf(const gpu::FrameBlock& frame);

}  // namespace lucida
