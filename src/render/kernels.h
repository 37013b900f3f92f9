#pragma once

#include <map>

#include "gl/program.h"
#include "render/kernel_options.h"

namespace lucida {

// The passes that trace rays, specialised for the scenes so far and compiled at first use. Features are only ever
// added, so that dragging a parameter through zero compiles once.
class Kernels {
public:
    explicit Kernels(gl::Device device) : device_(std::move(device)) {}

    void include(const KernelOptions& needs);
    bool has(std::string_view pass, bool guided) const { return programs_.contains({pass, guided}); }
    // Most scenes give guiding up early, and then should not pay for its code.
    const gl::Program& get(std::string_view pass, bool guided);

private:
    gl::Device device_;
    KernelOptions options_;
    std::map<std::pair<std::string_view, bool>, gl::Program> programs_;
};

}  // namespace lucida
