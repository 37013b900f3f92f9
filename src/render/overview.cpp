#include "render/overview.h"

#include "gl/shader_source.h"

namespace lucida {

void Overview::take(const gl::Texture& picture, const Film& film) {
    const ivec2 size(std::clamp(static_cast<int>(rows * film.aspect()), 1, 8 * rows), rows);
    for (std::optional<gl::Texture>* image : {&small_, &halfBlurred_, &glow_}) {
        if (!*image || (*image)->size() != size) image->emplace(GL_RGBA32F, size.x, size.y);
    }
    if (!shrinking_) shrinking_.emplace(gl::include("kernels/overview.comp"));
    gl::dispatch(*shrinking_,
                 gl::Bindings()
                     .reads("picture", picture)
                     .writes("result", *small_)
                     .constant("hasAlpha", film.hasCoverage())
                     .constant("solid", film.solid()),
                 gl::groupsOver(size));
    if (film.display.bloom == 0) return;
    if (!blurring_) blurring_.emplace(gl::include("kernels/bloom.comp"));
    const auto blur = [&](const gl::Texture& from, const gl::Texture& to, vec2 axis) {
        gl::dispatch(*blurring_, gl::Bindings().reads("picture", from).writes("result", to).constant("axis", axis),
                     gl::groupsOver(size));
    };
    blur(*small_, *halfBlurred_, {1, 0});
    blur(*halfBlurred_, *glow_, {0, 1});
}

// The geometric mean of Reinhard et al. (2002), over cells that are large enough for the noise of a few samples not to
// darken it. What is nearly black, or not covered, has no say.
float Overview::meter() const {
    constexpr int cellSide = 8;
    constexpr float middleGrey = 0.18F;
    const Raster<vec4> pixels = small_->read<vec4>();
    std::vector<vec2> cells;  // the light and the coverage of each
    vec2 whole(0);
    for (const Region cell : piecesOf(pixels.size(), ivec2(cellSide))) {
        vec4 sum(0);
        for (int i = 0; i < cell.size.x * cell.size.y; ++i)
            sum += pixels.at(cell.origin.x + i % cell.size.x, cell.origin.y + i / cell.size.x);
        whole += cells.emplace_back(average(sum), sum.a);
    }
    vec2 logarithms(0);
    for (const vec2 cell : cells) {
        if (cell.y > 0 && cell.x / cell.y > 1e-3F * whole.x / whole.y)
            logarithms += cell.y * vec2(std::log2(cell.x / cell.y), 1);
    }
    return logarithms.y > 0 ? std::clamp(std::log2(middleGrey) - logarithms.x / logarithms.y, -40.0F, 40.0F) : 0;
}

}  // namespace lucida
