#include "render/patches.h"

#include <bit>
#include <numeric>

#include "core/gpu.h"
#include "render/kernel_options.h"

namespace lucida {
namespace {

constexpr int firstCheck = 16;  // samples; with fewer, rare bright paths are too often unseen

}  // namespace

// The patches are listed in strides of the golden ratio, so that any stretch of the list covers the picture evenly and
// costs about the same.
void Patches::restart(uvec2 size, float noise) {
    const uvec2 grid = (size + gpu::PATCH_SIDE - 1U) / gpu::PATCH_SIDE;
    const uint total = grid.x * grid.y;
    auto stride = static_cast<uint>(total / std::numbers::phi);
    while (std::gcd(stride, total) != 1) ++stride;
    corners_.clear();
    for (uint patch = 0; count() < total; patch = (patch + stride) % total)
        corners_.push_back(uvec2(patch % grid.x, patch / grid.x) * gpu::PATCH_SIDE);
    size_ = size;
    noise_ = noise;
    errors_ = radiances_ = {static_cast<int>(grid.x), static_cast<int>(grid.y)};
    earlier_.reset();
    upload();
}

void Patches::upload() {
    std::vector<uvec2> corners = corners_;
    corners.push_back(size_);
    buffer_.assign(std::span<const uvec2>(corners));
}

int Patches::nextCheck(int samples) {
    const int step = std::max(static_cast<int>(std::bit_floor(static_cast<uint>(samples))) / 2, 1);
    return (samples / step + 1) * step;
}

void Patches::retireConverged(int samples, const gl::Bindings& film) {
    if (noise_ == 0 || samples < firstCheck || samples != nextCheck(samples - 1)) return;
    const bool isFirstCheck = !earlier_;
    estimateErrors(film);
    if (isFirstCheck) return;
    // A noisy neighbour hints at paths that this patch has only been lucky to miss.
    std::erase_if(corners_, [&](uvec2 corner) {
        const ivec2 patch(corner / gpu::PATCH_SIDE);
        const ivec2 last(errors_.width - 1, errors_.height - 1);
        for (int i = 0; i < 9; ++i) {
            const ivec2 other = glm::clamp(patch + ivec2(i % 3 - 1, i / 3 - 1), ivec2(0), last);
            if (errors_.at(other.x, other.y) > (other == patch ? noise_ : 2 * noise_)) return false;
        }
        return true;
    });
    upload();
}

void Patches::retireBehind(const Raster<vec4>& light, int samples) {
    std::erase_if(corners_, [&](ivec2 corner) { return light.at(corner.x, corner.y).a < static_cast<float>(samples); });
    upload();
}

void Patches::estimateErrors(gl::Bindings bindings) {
    if (!estimator_) estimator_.emplace(prologueWithoutRays(gl::currentDevice()) + gl::include("kernels/noise.comp"));
    if (!earlier_) earlier_.emplace(GL_RGBA32F, size_.x, size_.y).fill(vec4(0));
    std::vector<vec2> results(count());
    gl::Buffer buffer;
    buffer.allocate(results.size() * sizeof(vec2));

    const float meanRadiance =
        std::reduce(radiances_.pixels.begin(), radiances_.pixels.end()) / static_cast<float>(radiances_.pixels.size());
    bindings.writes("earlier", *earlier_)
        .writes("Results", buffer)
        .constant("patchCount", count())
        .constant("darkness", 0.1F * meanRadiance + 1e-18F);
    constexpr uint groupsAcross = 16;
    gl::dispatch(*estimator_, bindings, {groupsAcross, count() / (8 * groupsAcross) + 1, 1});
    buffer.read(std::as_writable_bytes(std::span(results)));
    for (size_t i = 0; i < results.size(); ++i) {
        const ivec2 patch(corners_[i] / gpu::PATCH_SIDE);
        errors_.at(patch.x, patch.y) = std::sqrt(results[i].x);
        radiances_.at(patch.x, patch.y) = results[i].y;
    }
}

}  // namespace lucida
