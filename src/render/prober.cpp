#include "render/prober.h"

#include "pack/frame.h"

namespace lucida {

std::vector<gpu::Probe> Prober::probePixels(const DeviceScene& uploaded, const Scene& scene) {
    std::vector<gpu::Probe> probes(static_cast<size_t>(scene.film.width) * scene.film.height);
    trace("kernels/probe.comp", uploaded, scene, probes, true);
    const Camera camera = plainCamera(scene.camera, scene.film.size());
    if (!camera.distortion && camera.projection != Projection::Fisheye) return probes;
    for (size_t i = 0; i < probes.size(); ++i) {
        const std::optional<glm::dvec2> seen = pixelOf(camera, scene.film.size(), probes[i].direction);
        const glm::dvec2 pixel(i % scene.film.width, i / scene.film.width);
        if (!seen || !(glm::distance(*seen, pixel) < 0.1)) probes[i] = {.instance = gpu::NONE};
    }
    return probes;
}

void Prober::trace(const char* kernel, const DeviceScene& uploaded, const Scene& scene, std::span<gpu::Probe> probes,
                   bool areOfPixels) {
    constexpr size_t mostAtOnce = 1 << 16;  // far too few to make a driver reset the GPU
    const gpu::FrameBlock frame = packFrame(scene);
    KernelOptions needs = uploaded.needs();
    needs.slots &= gpu::SLOT_COLOR | gpu::SLOT_OPACITY;
    needs.features.add(gpu::FEATURE_CURVED_VIEW, featuresOf(frame).has(gpu::FEATURE_CURVED_VIEW));
    // Without this feature, a step of the traversal may find several hits, and next_owner.comp would miss some.
    needs.features.add(gpu::FEATURE_MESHES, true);
    kernels_.include(needs);
    frameUniforms_.store(frame);
    const uint groupSize = groupShape(kernels_.device()).x * groupShape(kernels_.device()).y;
    for (size_t first = 0; first < probes.size(); first += mostAtOnce) {
        const std::span<gpu::Probe> some = probes.subspan(first, std::min(mostAtOnce, probes.size() - first));
        const auto count = static_cast<uint>(some.size());
        batch_.assign(std::span<const gpu::Probe>(some));
        gl::dispatch(kernels_.get({kernel}),
                     uploaded.bindings()
                         .reads("FrameUniforms", frameUniforms_)
                         .writes("Probes", batch_)
                         .constant("count", count)
                         .constant("firstPixel", areOfPixels ? static_cast<uint>(first) : gpu::NONE),
                     {(count + groupSize - 1) / groupSize, 1, 1});
        batch_.read(std::as_writable_bytes(some));
    }
    gl::checkErrors("casting rays");
}

}  // namespace lucida
