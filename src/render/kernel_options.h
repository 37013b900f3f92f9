#pragma once

#include <string>

#include "gl/device.h"
#include "pack/features.h"

namespace lucida {

// What a kernel is specialised for. Code for anything else is compiled out.
struct KernelOptions {
    Features features;
    uint slots = 0;  // the kinds of texture that materials use, as gpu::SLOT_* bits
    int treeDepth = 0;

    void include(const KernelOptions& other);
    bool operator==(const KernelOptions&) const = default;
    // The lines that go before a shader that uses shared/bindings.glsl.
    std::string prologue(const gl::Device& device, bool isForSingle = false) const;
};

// The number of invocations in a work group of the kernels that trace rays. llvmpipe runs a group's vectors of 8 one
// after the other.
inline uint groupSize(const gl::Device& device) {
    return device.takesSoftwareKernels ? 8 : 64;
}
// Whether the megakernel is tuned for NVIDIA's compiler, with large groups and all functions inlined. One with
// scattering media is not, since it would spill so many registers that it loses.
inline bool isSingleTunedForNvidia(const gl::Device& device, const Features& features) {
    return device.isNvidia && !device.takesSoftwareKernels && !features.has(gpu::FEATURE_SCATTERING);
}
// Left to itself, NVIDIA's compiler gives a megakernel up to 255 registers, and too few lanes then fit a processor to
// hide its cache misses. GLSL cannot ask for fewer, but a group this large leaves room for only 128.
inline uint groupSizeOfSingle(const gl::Device& device, const Features& features) {
    return isSingleTunedForNvidia(device, features) ? 512 : groupSize(device);
}
// The pixels that a work group of a layer kernel covers.
inline uvec2 groupShape(const gl::Device& device) {
    return {8, groupSize(device) / 8};
}

// For a kernel that traces no rays. It has no use for ballot, so a driver that refuses that does not refuse the kernel.
inline std::string prologueWithoutRays(gl::Device device) {
    device.hasBallot = false;
    return KernelOptions().prologue(device);
}

}  // namespace lucida
