#include "edit/lens.h"

namespace lucida {
Camera withFocalLength(Camera camera, float millimetres) {
    const float before = camera.focalLength();
    camera.setFocalLength(millimetres);
    camera.aperture *= millimetres / before;
    camera.intrinsics.reset();
    return camera;
}

float halfFocalLength(const Camera& camera) {
    return camera.focalLength() / 2000;
}

vec2 sharpDepths(const Camera& camera, int rows) {
    const float pixel = 2 * camera.halfSlope() * camera.focus() / static_cast<float>(rows);
    const float share = std::clamp(pixel / std::max(2 * camera.lensRadius(), 1e-30F), 0.004F, 0.04F);
    return camera.focus() / vec2(1 + share, 1 - share);
}

}  // namespace lucida
