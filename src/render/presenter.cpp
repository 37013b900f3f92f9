#include "render/presenter.h"

#include "core/gpu.h"
#include "gl/device.h"

namespace lucida {

void Presenter::use(std::string_view shader, const gl::Texture& picture, const Film& film) {
    if (!programs_.contains(shader)) {
        programs_.try_emplace(
            shader, std::initializer_list<gl::Program::Stage>{{GL_VERTEX_SHADER, gl::include("passes/display.vert")},
                                                              {GL_FRAGMENT_SHADER, gl::include(shader)}});
    }
    programs_.at(shader).use();
    picture.bind(UNIT_INPUT);
    glUniform1f(0, std::exp2(film.display.exposure));
    glUniform1i(1, static_cast<GLint>(film.display.tonemap));
    glUniform1i(2, film.background == Background::Transparent ? GL_TRUE : GL_FALSE);
    glBindVertexArray(noAttributes_.id());
}

void Presenter::draw(const gl::Texture& picture, const Film& film, const Layers& layers, const Inspection& inspection) {
    // A software driver pays for every branch, at every pixel of the window.
    const bool isPlain =
        inspection.view == View::Picture && !inspection.needsIdentity() && film.background != Background::Transparent;
    use(isPlain ? "passes/display.frag" : "passes/inspect.frag", picture, film);
    if (!isPlain) {
        layers.bind();
        glUniform1i(3, static_cast<GLint>(inspection.view));
        glUniform1f(4, inspection.outlined ? static_cast<float>(*inspection.outlined + 1) : 0);
        glUniform2f(5, inspection.markedDepths.x, inspection.markedDepths.y);
        glUniform1f(6, inspection.typicalDepth);
    }
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

ByteImage Presenter::develop(const gl::Texture& picture, const Film& film) {
    const gl::Texture screen(GL_RGBA8, picture.size().x, picture.size().y);
    const gl::DrawTarget target(screen);
    use("passes/display.frag", picture, film);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    ByteImage image = screen.read<glm::u8vec4>();
    gl::checkErrors("tone mapping");
    for (int y = 0; y < image.height / 2; ++y) {  // a framebuffer's rows run from the bottom
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width, &image.at(0, image.height - 1 - y));
    }
    return image;
}

}  // namespace lucida
