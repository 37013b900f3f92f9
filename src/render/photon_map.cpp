#include "render/photon_map.h"

#include <glm/gtc/quaternion.hpp>
#include <random>

#include "gl/device.h"
#include "pack/materials.h"

namespace lucida {

namespace {

// It goes by the pixels of the picture. Cells as fine as subpixels would only make its caustics noisier.
float firstCellSide(const gpu::FrameBlock& frame, int subdivision) {
    constexpr float pixels = 2.5F;
    return pixels * static_cast<float>(subdivision) * 2 * frame.halfHeight / static_cast<float>(frame.filmSize.y);
}

// Rotates and shifts the grid for each pass, so that its cells leave no pattern. The seven numbers come from a
// Kronecker sequence, which covers all orientations evenly over any run of passes.
void layGrid(int sample, float firstSide, gpu::FrameBlock& frame) {
    constexpr std::array primes{2, 3, 5, 7, 11, 13, 17};
    std::array<float, primes.size()> u{};
    std::mt19937 offsets(frame.seed);
    for (size_t i = 0; i < u.size(); ++i)
        u[i] = static_cast<float>(glm::fract(sample * std::sqrt(primes[i]) + std::ldexp(offsets(), -32)));
    const vec2 first = std::sqrt(u[0]) * vec2(std::cos(2 * pi * u[1]), std::sin(2 * pi * u[1]));
    const vec2 second = std::sqrt(1 - u[0]) * vec2(std::cos(2 * pi * u[2]), std::sin(2 * pi * u[2]));
    const mat3 axes = glm::mat3_cast(glm::quat(first.x, first.y, second.x, second.y));  // Shoemake 1992
    frame.gridX = {axes[0], u[3]};
    frame.gridY = {axes[1], u[4]};
    frame.gridZ = {axes[2], u[5]};
    frame.levelShift = u[6];
    frame.cellShrinking = std::pow(1 + static_cast<float>(sample) / 8, -1.0F / 6);
    frame.cellSide = frame.cellShrinking * firstSide;
}

// The roughness below which a metal's caustics are left to photons. A camera path that finds the highlight adds about
// 1 / (4 alpha^2) times the light's irradiance. A photon adds the casters' area, divided by the number of photons and
// by a cell's area. Photons take over where their contribution is a quarter of the path's, which means less noise.
float maxCasterRoughness(float area, double photons, double cell) {
    return std::min(static_cast<float>(std::pow(photons * cell * cell / (16 * area), 0.25)), roughestGlossyCaster);
}

}  // namespace

// The number of photons goes by the whole film and not by the region, so that the tiles of a picture agree.
void PhotonMap::restart(const PackedCasters& casters, int subdivision, gpu::FrameBlock& frame) {
    constexpr double pixelsAPhoton = 4;
    constexpr float unitsAPhoton = 256;
    const double wanted = static_cast<double>(frame.filmSize.x) * frame.filmSize.y / pixelsAPhoton / gpu::PATCH_PIXELS;
    // A small picture gets more than its share, unless it is a draft that cannot even afford a path for each pixel.
    const double fewest = frame.skippedRanks > 0 ? 1 : 16 * subdivision * subdivision;
    const float area = casters.area + (casters.hasPlanes ? 16 * frame.halfHeight * frame.halfHeight : 0);
    const float flux = casters.irradiance * area;
    const size_t fitting = gl::currentDevice().tableTexels / (size_t{2} * gpu::PHOTON_CELL_WORDS * gpu::PATCH_PIXELS);
    patches_ = flux > 0 ? std::min<uint>(static_cast<uint>(std::clamp(wanted, fewest, 8192.0)), fitting) : 0;
    firstCellSide_ = firstCellSide(frame, subdivision);
    frame.bulbDistance = casters.bulbDistance;
    frame.maxCasterRoughness =
        casters.glossyRoughness ? maxCasterRoughness(area, patches_ * gpu::PATCH_PIXELS, firstCellSide_) : 0;
    if (casters.glossyRoughness >= frame.maxCasterRoughness) patches_ = 0;
    frame.photons = patches_ * gpu::PATCH_PIXELS;
    frame.photonUnit = isActive() ? flux / static_cast<float>(frame.photons) / unitsAPhoton : 1;
    cells_.reserve(sizeof(uint) * gpu::PHOTON_CELL_WORDS * 2 * frame.photons);
    sample_ = -1;
    nextPatch_ = 0;
    pace.expectAnotherScene();
}

void PhotonMap::turnTo(int sample, gpu::FrameBlock& frame) {
    if (!isActive() || std::exchange(sample_, sample) == sample) return;
    layGrid(sample, firstCellSide_, frame);
    cells_.clear();
    nextPatch_ = 0;
}

}  // namespace lucida
