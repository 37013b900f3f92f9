#pragma once

#include <string>

#include "gl/device.h"
#include "pack/features.h"

namespace lucida {

// What a kernel is specialised for.
struct KernelOptions {
    Features features;
    uint slots = 0;  // gpu::SLOT_*
    int treeDepth = 0;

    void include(const KernelOptions& other);
    bool operator==(const KernelOptions&) const = default;
    // The lines that go before a shader that uses shared/bindings.glsl.
    std::string prologue(const gl::Device& device) const;
};

// Invocations in a work group of the tracing passes. llvmpipe runs a group's vectors of 8 one after the other.
inline uint groupSize(const gl::Device& device) {
    return device.takesSoftwareKernels ? 8 : 64;
}
// Of the passes beside the path tracer.
inline uvec2 groupShape(const gl::Device& device) {
    return {8, groupSize(device) / 8};
}

}  // namespace lucida
