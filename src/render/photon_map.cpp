#include "render/photon_map.h"

namespace lucida {

// By the whole film, so that its tiles agree.
void PhotonMap::restart(float flux, gpu::FrameBlock& frame) {
    constexpr double pixelsAPhoton = 4;
    constexpr float unitsAPhoton = 256;
    const double wanted = static_cast<double>(frame.filmSize.x) * frame.filmSize.y / pixelsAPhoton / gpu::PATCH_PIXELS;
    patches_ = flux > 0 ? static_cast<uint>(std::clamp(wanted, 16.0, 8192.0)) : 0;
    frame.photons = patches_ * gpu::PATCH_PIXELS;
    frame.photonUnit = isActive() ? flux / static_cast<float>(frame.photons) / unitsAPhoton : 1;
    cells_.reserve(sizeof(uint) * gpu::PHOTON_CELL_WORDS * 2 * frame.photons);
    sample_ = -1;
    nextPatch_ = 0;
    pace.expectAnotherScene();
}

void PhotonMap::turnTo(int sample) {
    if (!isActive() || std::exchange(sample_, sample) == sample) return;
    cells_.clear();
    nextPatch_ = 0;
}

}  // namespace lucida
