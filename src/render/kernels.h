#pragma once

#include <map>

#include "gl/program.h"
#include "render/kernel_options.h"

namespace lucida {

// One of the programs that trace rays.
struct Kernel {
    std::string_view shader;
    bool isGuided = false;  // most scenes give guiding up early, and then should not pay for its code
    bool isOfPhotons = false;
    uint queue = 0;  // which stage of schedule/wavefront.comp it runs

    std::string code(KernelOptions options, const gl::Device& device) const;
    auto operator<=>(const Kernel&) const = default;  // NOLINT(modernize-use-nullptr): it mistakes the implied 0
};

// The kernels, specialised for the scenes so far and compiled at first use. Features are only ever added, so that
// dragging a parameter through zero compiles once.
class Kernels {
public:
    explicit Kernels(gl::Device device) : device_(std::move(device)) {}

    void include(const KernelOptions& needs);
    bool has(const Kernel& kernel) const { return programs_.contains(kernel); }
    // If the driver refuses it, this tries again without the optional extensions.
    const gl::Program& get(const Kernel& kernel);

    int built() const { return built_; }
    const Features& features() const { return options_.features; }
    const gl::Device& device() const { return device_; }

private:
    gl::Device device_;
    KernelOptions options_;
    std::map<Kernel, gl::Program> programs_;
    int built_ = 0;
};

}  // namespace lucida
