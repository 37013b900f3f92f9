#pragma once

#include "viewer/shared_session.h"

namespace lucida {

// What the kernels may need when any of the presets is put on any object.
const KernelOptions& needsOfPresets();

// Compiles the kernels that the renderer orders, in a session of its own, since a driver holds up the thread that
// compiles. It belongs to the window's thread.
class BackgroundCompiler {
public:
    // A software driver does most of its compiling in the context that first runs a kernel, so it would gain nothing.
    static bool servesDevice(const gl::Device& device) { return !device.takesSoftwareKernels; }

    // The window's context must be current.
    BackgroundCompiler();

    // Replaces the last order, unless that was for the same options.
    void request(std::optional<KernelOrder> order);
    // Starts the order that is waiting, and returns a set of kernels once it is finished.
    std::optional<KernelSet> poll();
    bool isBusy() const { return isWaiting_ || task_.isPending(); }

private:
    std::optional<SharedSession> session_;  // none on a software driver
    std::optional<KernelOrder> order_;
    bool isWaiting_ = false;
    Task<KernelSet> task_;
};

}  // namespace lucida
