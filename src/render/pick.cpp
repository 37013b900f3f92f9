#include "render/pick.h"

namespace lucida {

std::optional<Pick> pickWith(gpu::FrameBlock frame, vec2 position, ivec2 filmSize,
                             const std::function<void(const gpu::FrameBlock&, const Layers&)>& trace) {
    frame.filmSize = filmSize;
    frame.origin = glm::clamp(ivec2(position * vec2(filmSize)), ivec2(0), filmSize - 1);
    frame.size = {1, 1};
    Layers pixel;
    pixel.need(Layer::Light);
    pixel.need(Layer::Identity);
    trace(frame, pixel);
    const vec4 found = pixel[Layer::Identity].readPixel({0, 0});
    if (found.x == 0) return std::nullopt;
    const vec4 facing = pixel[Layer::Facing].readPixel({0, 0});
    return Pick{static_cast<size_t>(found.x) - 1, static_cast<uint>(facing.w), found.y, static_cast<uint>(found.z) - 1,
                facing};
}

}  // namespace lucida
