#include "pack/emission_table.h"

namespace lucida {
namespace {

constexpr int mostCells = 1024;  // along each side; a larger image has several pixels in a cell

// Applies the wrap mode along one axis of the summed-area table. `border` is a boundary between cells, and may lie
// outside the image. The sum up to it is a weighted sum of two table entries, returned as (weight, index) pairs.
std::array<std::pair<double, int>, 2> termsUpTo(double border, int cells, Wrap wrap) {
    const double repeats = std::floor(border / cells);
    const int rest = std::clamp(static_cast<int>(border - repeats * cells), 0, cells);
    if (wrap == Wrap::Clamp && repeats < 0) return {{{border, 1}, {0, 0}}};
    if (wrap == Wrap::Clamp && repeats > 0) return {{{border - cells + 1, cells}, {cells - border, cells - 1}}};
    if (wrap == Wrap::Mirror && std::fmod(repeats, 2) != 0) return {{{repeats + 1, cells}, {-1, cells - rest}}};
    return {{{repeats, cells}, {1, rest}}};
}

}  // namespace

EmissionTable::EmissionTable(const TextureImage& image) : pixel_(1.0F / vec2(image.size())) {
    const ivec2 size = image.size();
    const ivec2 cells = glm::min(size, mostCells);
    sums_ = {cells.x + 1, cells.y + 1};
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x)
            sums_.at(x * cells.x / size.x + 1, y * cells.y / size.y + 1).x += average(image.linearAt(x, y, true));
    }
    const double cellsAPixel = static_cast<double>(cells.x) * cells.y / static_cast<double>(image.pixelCount());
    for (int y = 1; y <= cells.y; ++y) {
        glm::dvec2 row(0);
        for (int x = 1; x <= cells.x; ++x) {
            const double mean = sums_.at(x, y).x * cellsAPixel;
            row += glm::dvec2(mean, mean * mean);
            sums_.at(x, y) = sums_.at(x, y - 1) + row;
        }
    }
}

EmissionTable::Sample EmissionTable::over(const std::array<vec2, 3>& corners, const Texture& texture) const {
    constexpr float farthest = 1e4F;  // in repeats of the texture; beyond this, the image's mean is used
    const ivec2 cells = sums_.size() - 1;
    const vec2 least = glm::min(corners[0], glm::min(corners[1], corners[2]));
    const vec2 most = glm::max(corners[0], glm::max(corners[1], corners[2]));
    const double whole = sums_.pixels.back().x;
    if (whole == 0) return {};
    if (!(glm::length(least) + glm::length(most) < farthest)) return {static_cast<float>(whole / cells.x / cells.y)};

    // The rectangle is widened by half a pixel, which is how far bilinear filtering reaches.
    const glm::dvec2 low = glm::floor(glm::dvec2(least - 0.5F * pixel_) * glm::dvec2(cells));
    const glm::dvec2 high = glm::floor(glm::dvec2(most + 0.5F * pixel_) * glm::dvec2(cells)) + 1.0;
    const auto upTo = [&](double x, double y) {
        glm::dvec2 sum(0);
        for (const auto& [across, column] : termsUpTo(x, cells.x, texture.wrapU)) {
            for (const auto& [down, row] : termsUpTo(y, cells.y, texture.wrapV))
                sum += across * down * sums_.at(column, row);
        }
        return sum;
    };
    const glm::dvec2 sum = upTo(high.x, high.y) - upTo(low.x, high.y) - upTo(high.x, low.y) + upTo(low.x, low.y);
    if (sum.x < 1e-9 * whole) return {};
    const double count = (high.x - low.x) * (high.y - low.y);
    const bool canBeDivided = glm::any(glm::greaterThan((most - least) * vec2(cells), vec2(1.5F)));
    return {static_cast<float>(sum.x / count), static_cast<float>(sum.x / whole),
            canBeDivided && sum.y * count > 1.5 * sum.x * sum.x};
}

}  // namespace lucida
