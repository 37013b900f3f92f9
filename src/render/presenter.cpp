#include "render/presenter.h"

#include "core/gpu.h"
#include "gl/device.h"

namespace lucida {

void Presenter::drawWith(std::string_view shader, gl::Bindings bindings, const gl::Texture& picture, const Film& film,
                         std::optional<Region> piece) {
    const Display& display = film.display;
    const bool finishes = display.contrast != 1 || display.bloom > 0 || display.vignette > 0 || display.gradient;
    const std::pair name(shader, finishes);
    if (!programs_.contains(name)) {
        const std::string prologue = layerDefinitions() + fmt::format("const bool FINISHES = {};\n", finishes);
        programs_.try_emplace(name,
                              std::initializer_list<gl::Stage>{{GL_VERTEX_SHADER, gl::include("kernels/display.vert")},
                                                               {GL_FRAGMENT_SHADER, prologue + gl::include(shader)}});
    }
    if (display.needsOverview() && !piece) overview_.take(picture, film);
    vec3 gain(std::exp2(display.exposure + (display.autoExposure ? overview_.meter() : 0)));
    if (display.whiteBalance) gain *= blackBodyColor(6504) / glm::max(blackBodyColor(*display.whiteBalance), 0.01F);
    bindings.reads("firstInput", picture)
        .reads("glow", display.bloom > 0 ? overview_.glow() : picture)
        .constant("gain", gain)
        .constant("curve", static_cast<int>(display.tonemap))
        .constant("contrast", display.contrast)
        .constant("bloom", display.bloom)
        .constant("vignette", display.vignette)
        .constant("placeInFilm",
                  piece ? vec4(piece->origin, piece->size) / vec4(film.size(), film.size()) : vec4(0, 0, 1, 1))
        .constant("hasAlpha", film.hasCoverage())
        .constant("seesThroughGlass", film.seesThroughGlass)
        .constant("solid", vec4(film.solid(), film.background == Background::Solid ? 1 : 0))
        .constant("solidBelow", display.gradient ? vec3(*display.gradient) : film.solid());
    gl::drawQuad(programs_.at(name), bindings, noAttributes_);
}

void Presenter::draw(const gl::Texture& picture, const Film& film, const Layers& layers, const Inspection& inspection) {
    // A software driver pays for every branch at every pixel of the window, so the plain picture has its own shader.
    if (inspection.isPlain(film)) return drawWith("kernels/display.frag", {}, picture, film);
    constexpr int flagsInRow = 256;
    Raster<float> flags(flagsInRow, 1 + static_cast<int>(inspection.alsoOutlined.size()) / flagsInRow);
    std::ranges::copy(inspection.alsoOutlined, flags.pixels.begin() + 1);
    gl::Texture alsoSelected(GL_R32F, flags.width, flags.height);
    alsoSelected.write(flags);
    drawWith(
        "kernels/inspect.frag",
        layers.forReading()
            .reads("alsoSelected", alsoSelected)
            .constant("view", static_cast<int>(inspection.view))
            .constant("selected", vec3(inspection.outlined ? *inspection.outlined + 1 : 0, inspection.outlinedParts))
            .constant("sharp", inspection.markedDepths)
            .constant("targetDepth", inspection.typicalDepth)
            .constant("composes", inspection.composes),
        picture, film);
}

ByteImage Presenter::develop(const gl::Texture& picture, const Film& film, std::optional<Region> piece) {
    const gl::Texture screen(GL_RGBA8, picture.size().x, picture.size().y);
    const gl::DrawTarget target(screen);
    drawWith("kernels/display.frag", {}, picture, film, piece);
    ByteImage image = screen.read<glm::u8vec4>();
    gl::checkErrors("tone mapping");
    for (int y = 0; y < image.height / 2; ++y) {  // a framebuffer's rows run from the bottom
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width, &image.at(0, image.height - 1 - y));
    }
    return image;
}

}  // namespace lucida
