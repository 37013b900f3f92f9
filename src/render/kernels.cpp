#include "render/kernels.h"
#include "core/progress.h"

namespace lucida {

std::string Kernel::code(KernelOptions options, const gl::Device& device) const {
    options.features.add(gpu::FEATURE_GUIDING, isGuided).add(gpu::FEATURE_PHOTON_KERNEL, isOfPhotons);
    return fmt::format("{}// {}, queue {}\n#define QUEUE {}\n{}", options.prologue(device), shader, queue, queue,
                       gl::include(shader));
}

void Kernels::include(const KernelOptions& needs) {
    const std::string before = options_.prologue(device_);
    options_.include(needs);
    if (options_.prologue(device_) != before) programs_.clear();
}

const gl::Program& Kernels::get(const Kernel& kernel) {
    if (const auto found = programs_.find(kernel); found != programs_.end()) return found->second;
    throwIfCancelled();
    ++built_;
    try {
        return programs_.try_emplace(kernel, kernel.code(options_, device_)).first->second;
    } catch (const gl::RefusedShader&) {
        if (!std::exchange(device_.hasBallot, false)) throw;
        return get(kernel);
    }
}

}  // namespace lucida
