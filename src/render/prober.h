#pragma once

#include "render/device_scene.h"
#include "render/kernels.h"

namespace lucida {

// Traces single rays for the host. Their positions are relative to the origin of the scene's layout.
class Prober {
public:
    // One through the middle of each pixel, row by row. `uploaded` must hold `scene`.
    std::vector<gpu::Probe> probePixels(const DeviceScene& uploaded, const Scene& scene);
    // Each with its `origin` and its unit `direction`.
    void probe(const DeviceScene& uploaded, const Scene& scene, std::span<gpu::Probe> probes) {
        trace(uploaded, scene, probes, false);
    }

private:
    void trace(const DeviceScene& uploaded, const Scene& scene, std::span<gpu::Probe> probes, bool areOfPixels);

    Kernels kernels_{gl::currentDevice()};
    gl::Buffer frameUniforms_;
    gl::Buffer batch_;
};

}  // namespace lucida
