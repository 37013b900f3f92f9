#include "edit/lens.h"

namespace lucida {
namespace {

float halfSlope(const Camera& camera) {
    return std::tan(glm::radians(camera.fov) / 2);
}

}  // namespace

float halfFocalLength(const Camera& camera) {
    constexpr float sensorHeight = 0.024F;
    return sensorHeight / (4 * halfSlope(camera));
}

vec2 sharpDepths(const Camera& camera, int rows) {
    const float pixel = 2 * halfSlope(camera) * camera.focus() / static_cast<float>(rows);
    const float share = std::clamp(pixel / std::max(2 * camera.aperture, 1e-30F), 0.004F, 0.04F);
    return camera.focus() / vec2(1 + share, 1 - share);
}

}  // namespace lucida
