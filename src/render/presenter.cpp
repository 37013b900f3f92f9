#include "render/presenter.h"

#include "core/gpu.h"
#include "gl/device.h"

namespace lucida {

void Presenter::use(std::string_view shader, const gl::Texture& picture, const Film& film) {
    if (!programs_.contains(shader)) {
        programs_.try_emplace(
            shader, std::initializer_list<gl::Program::Stage>{{GL_VERTEX_SHADER, gl::include("kernels/display.vert")},
                                                              {GL_FRAGMENT_SHADER, gl::include(shader)}});
    }
    programs_.at(shader).use();
    picture.bind(UNIT_INPUT);
    glUniform1f(0, std::exp2(film.display.exposure));
    glUniform1i(1, static_cast<GLint>(film.display.tonemap));
    glUniform1i(2, film.hasCoverage() ? GL_TRUE : GL_FALSE);
    glUniform4f(3, film.solid().r, film.solid().g, film.solid().b, film.background == Background::Solid ? 1 : 0);
    glBindVertexArray(noAttributes_.id());
}

void Presenter::draw(const gl::Texture& picture, const Film& film, const Layers& layers, const Inspection& inspection) {
    // A software driver pays for every branch, at every pixel of the window.
    const bool isPlain = inspection.view == View::Picture && !inspection.needsIdentity() && !inspection.composes &&
                         film.background != Background::Transparent;
    use(isPlain ? "kernels/display.frag" : "kernels/inspect.frag", picture, film);
    if (!isPlain) {
        layers.bind();
        glUniform1i(4, static_cast<GLint>(inspection.view));
        const vec3 selected(inspection.outlined ? *inspection.outlined + 1 : 0, inspection.outlinedParts);
        glUniform3fv(5, 1, &selected.x);
        glUniform2f(6, inspection.markedDepths.x, inspection.markedDepths.y);
        glUniform1f(7, inspection.typicalDepth);
        glUniform1i(8, inspection.composes ? GL_TRUE : GL_FALSE);
    }
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

ByteImage Presenter::develop(const gl::Texture& picture, const Film& film) {
    const gl::Texture screen(GL_RGBA8, picture.size().x, picture.size().y);
    const gl::DrawTarget target(screen);
    use("kernels/display.frag", picture, film);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    ByteImage image = screen.read<glm::u8vec4>();
    gl::checkErrors("tone mapping");
    for (int y = 0; y < image.height / 2; ++y) {  // a framebuffer's rows run from the bottom
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width, &image.at(0, image.height - 1 - y));
    }
    return image;
}

}  // namespace lucida
