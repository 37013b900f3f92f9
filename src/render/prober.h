#pragma once

#include "render/device_scene.h"
#include "render/kernels.h"

namespace lucida {

// Traces single rays for the host. Their positions are relative to the origin of the scene's layout.
class Prober {
public:
    // One through the middle of each pixel, row by row. `uploaded` must hold `scene`. Where the lens has no ray, as in
    // the corners of a very wide fisheye, the probe is a miss with no direction.
    std::vector<gpu::Probe> probePixels(const DeviceScene& uploaded, const Scene& scene);
    // Each with its `origin` and its unit `direction`.
    void probe(const DeviceScene& uploaded, const Scene& scene, std::span<gpu::Probe> probes) {
        trace("kernels/probe.comp", uploaded, scene, probes, false);
    }
    // Moves each probe's `owner` on to the lowest later one that lies anywhere along its ray, or to NONE.
    void findNextOwners(const DeviceScene& uploaded, const Scene& scene, std::span<gpu::Probe> probes) {
        trace("kernels/next_owner.comp", uploaded, scene, probes, false);
    }

private:
    void trace(const char* kernel, const DeviceScene& uploaded, const Scene& scene, std::span<gpu::Probe> probes,
               bool areOfPixels);

    Kernels kernels_{gl::currentDevice()};
    gl::Buffer frameUniforms_;
    gl::Buffer batch_;
};

}  // namespace lucida
