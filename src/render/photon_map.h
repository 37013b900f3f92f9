#pragma once

#include "core/gpu.h"
#include "gl/dispatch.h"
#include "pack/casters.h"
#include "render/pace.h"

namespace lucida {

// The table of light/photon_map.glsl, and how far it has been filled. It holds the photons of one pass.
class PhotonMap {
public:
    explicit PhotonMap(Pace initial) : pace(initial) {}

    // Decides how many photons each pass takes, and sets the frame's members for them. With no casters there are none.
    void restart(const PackedCasters& casters, int subdivision, gpu::FrameBlock& frame);
    bool isActive() const { return patches_ > 0; }
    void addTo(gl::Bindings& bindings) const { bindings.writes("photonCells", cells_).reads("photonTable", cells_); }

    // Empties the table and orients the frame's grid for this sample of the sequence, unless it is for that one
    // already.
    void turnTo(int sample, gpu::FrameBlock& frame);
    uint nextPatch() const { return nextPatch_; }
    uint patchesLeft() const { return patches_ - nextPatch_; }
    void advance(uint patches) { nextPatch_ += patches; }

    Pace pace;

private:
    gl::Table cells_{"photons", GL_R32UI};
    float firstCellSide_ = 0;
    int sample_ = -1;
    uint patches_ = 0;
    uint nextPatch_ = 0;
};

}  // namespace lucida
