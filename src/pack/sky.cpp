#include "pack/sky.h"

#include <numeric>
#include <span>

namespace lucida {
namespace {

constexpr int widestTable = 1024;

// Stores the normalised CDF of `weights`, or a uniform one if they are all zero. Each step also gets its `shortcut`,
// which narrows the shader's binary search. Returns the sum of the weights.
double fillCdf(std::span<gpu::CdfStep> steps, std::span<const double> weights) {
    const double total = std::reduce(weights.begin(), weights.end());
    const auto count = static_cast<double>(steps.size());
    double sum = 0;
    for (size_t i = 0; i < steps.size(); ++i) {
        steps[i].low = static_cast<float>(sum);
        sum += total > 0 ? weights[i] / total : 1 / count;
        steps[i].high = static_cast<float>(sum);
    }
    const auto stepAt = [&](double u) {
        const auto step = std::ranges::upper_bound(steps, std::clamp(u, 0.0, 1 - 1e-8), {},
                                                   [](const gpu::CdfStep& s) { return double{s.high}; });
        return static_cast<uint>(step - steps.begin());
    };
    constexpr double rounding = 2e-7;  // covers the rounding error of u * count in the shader
    for (uint i = 0; i < steps.size(); ++i)
        steps[i].shortcut = {stepAt(i / count - rounding), stepAt((i + 1) / count + rounding)};
    return total;
}

}  // namespace

SkyDistribution packSky(const Image& sky, size_t tableTexels) {
    const int widest = std::min(widestTable, static_cast<int>(std::sqrt(tableTexels)));
    const int width = std::min(sky.width, widest);
    const int height = std::min(sky.height, widest / 2);
    const Image cells = shrunk(sky, width, height);
    const auto solidAngle = [&](int row) {
        return 2.0 * pi / width *
               (std::cos(std::numbers::pi * row / height) - std::cos(std::numbers::pi * (row + 1) / height));
    };
    double mean = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) mean += average(cells.at(x, y)) * solidAngle(y) / (4 * pi);
    }

    SkyDistribution result{.density = {width, height}};
    result.steps.resize(static_cast<size_t>(height) * (width + 1));
    const auto stepsOfRow = [&](int row) {
        return std::span(result.steps).subspan(height + static_cast<size_t>(row) * width, width);
    };
    std::vector<double> rowWeights(height);
    std::vector<double> weights(width);
    for (int y = 0; y < height; ++y) {
        // BSDF sampling handles a uniform sky well, so next-event estimation samples only the radiance above the mean.
        // This is MIS compensation (Karlik et al. 2019).
        const double cell = solidAngle(y);
        for (int x = 0; x < width; ++x) weights[x] = std::max(average(cells.at(x, y)) - 1.001 * mean, 0.0) * cell;
        rowWeights[y] = fillCdf(stepsOfRow(y), weights);
    }
    result.irradiance = static_cast<float>(fillCdf(std::span(result.steps).first(height), rowWeights) / 2);

    const auto chance = [](const gpu::CdfStep& step) { return step.high - step.low; };
    for (int y = 0; y < height; ++y) {
        const float row = chance(result.steps[y]) * static_cast<float>(width * height);
        const auto stretch = static_cast<float>(solidAngle(y) * width * height);
        for (int x = 0; x < width; ++x) {
            result.density.at(x, y) = row * chance(stepsOfRow(y)[x]);
            if (rowWeights[y] > 0) result.peak = std::max(result.peak, result.density.at(x, y) / stretch);
        }
    }
    return result;
}

}  // namespace lucida
