#include "render/presenter.h"

#include "core/gpu.h"
#include "gl/device.h"

namespace lucida {

void Presenter::drawWith(std::string_view shader, gl::Bindings bindings, const gl::Texture& picture, const Film& film) {
    if (!programs_.contains(shader)) {
        programs_.try_emplace(shader, std::initializer_list<gl::Program::Stage>{
                                          {GL_VERTEX_SHADER, gl::include("kernels/display.vert")},
                                          {GL_FRAGMENT_SHADER, layerDefinitions() + gl::include(shader)}});
    }
    bindings.reads("firstInput", picture)
        .constant("gain", std::exp2(film.display.exposure))
        .constant("curve", static_cast<int>(film.display.tonemap))
        .constant("hasAlpha", film.hasCoverage())
        .constant("solid", vec4(film.solid(), film.background == Background::Solid ? 1 : 0));
    gl::drawQuad(programs_.at(shader), bindings, noAttributes_);
}

void Presenter::draw(const gl::Texture& picture, const Film& film, const Layers& layers, const Inspection& inspection) {
    // A software driver pays for every branch at every pixel of the window, so the plain picture has its own shader.
    const bool isPlain = inspection.view == View::Picture && !inspection.needsIdentity() && !inspection.composes &&
                         film.background != Background::Transparent;
    if (isPlain) return drawWith("kernels/display.frag", {}, picture, film);
    drawWith(
        "kernels/inspect.frag",
        layers.forReading()
            .constant("view", static_cast<int>(inspection.view))
            .constant("selected", vec3(inspection.outlined ? *inspection.outlined + 1 : 0, inspection.outlinedParts))
            .constant("sharp", inspection.markedDepths)
            .constant("targetDepth", inspection.typicalDepth)
            .constant("composes", inspection.composes),
        picture, film);
}

ByteImage Presenter::develop(const gl::Texture& picture, const Film& film) {
    const gl::Texture screen(GL_RGBA8, picture.size().x, picture.size().y);
    const gl::DrawTarget target(screen);
    drawWith("kernels/display.frag", {}, picture, film);
    ByteImage image = screen.read<glm::u8vec4>();
    gl::checkErrors("tone mapping");
    for (int y = 0; y < image.height / 2; ++y) {  // a framebuffer's rows run from the bottom
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width, &image.at(0, image.height - 1 - y));
    }
    return image;
}

}  // namespace lucida
