#pragma once

#include <glad/gl.h>

#include <array>
#include <cstddef>

namespace lucida {

// Shields a renderer in the caller's context from the caller's settings. While it lives, all that bears on copying
// pixels and on drawing a quad is as in a new context.
class DefaultState {
public:
    DefaultState();
    DefaultState(const DefaultState&) = delete;
    DefaultState& operator=(const DefaultState&) = delete;
    ~DefaultState();

private:
    static constexpr std::array<GLenum, 5> switches{GL_BLEND, GL_SCISSOR_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD,
                                                    GL_COLOR_LOGIC_OP};
    static constexpr std::array<GLenum, 8> stores{GL_PACK_ALIGNMENT,    GL_UNPACK_ALIGNMENT,  GL_PACK_ROW_LENGTH,
                                                  GL_UNPACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,    GL_UNPACK_SKIP_ROWS,
                                                  GL_PACK_SKIP_PIXELS,  GL_UNPACK_SKIP_PIXELS};
    std::array<bool, switches.size()> wasOn_{};
    std::array<GLint, stores.size()> stored_{};
    std::array<GLint, 4> viewport_{};
    std::array<GLboolean, 4> mask_{};
};

}  // namespace lucida
