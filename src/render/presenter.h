#pragma once

#include "gl/program.h"
#include "gl/texture.h"
#include "scene/scene.h"

namespace lucida {

// Turns radiance into screen colours, with one shader for the window and for 8-bit files.
class Presenter {
public:
    Presenter();

    // Draws a quad over the current viewport.
    void draw(const gl::Texture& radiance, const Display& display) const;
    ByteImage develop(const gl::Texture& radiance, const Display& display) const;

private:
    gl::Program program_;
    gl::VertexArray noAttributes_;
};

}  // namespace lucida
