#include "render/presenter.h"

#include "gl/device.h"

namespace lucida {

Presenter::Presenter()
    : program_({{GL_VERTEX_SHADER, gl::include("passes/display.vert")},
                {GL_FRAGMENT_SHADER, gl::include("passes/display.frag")}}) {}

void Presenter::draw(const gl::Texture& radiance, const Display& display) const {
    program_.use();
    radiance.bind(0);
    glUniform1f(0, std::exp2(display.exposure));
    glUniform1i(1, static_cast<GLint>(display.tonemap));
    glBindVertexArray(noAttributes_.id());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

ByteImage Presenter::develop(const gl::Texture& radiance, const Display& display) const {
    const gl::Texture screen(GL_RGBA8, radiance.size().x, radiance.size().y);
    const gl::DrawTarget target(screen);
    draw(radiance, display);
    ByteImage image = screen.read<glm::u8vec4>();
    gl::checkErrors("tone mapping");
    for (int y = 0; y < image.height / 2; ++y) {  // a framebuffer's rows run from the bottom
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width, &image.at(0, image.height - 1 - y));
    }
    return image;
}

}  // namespace lucida
