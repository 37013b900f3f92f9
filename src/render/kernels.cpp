#include "render/kernels.h"

#include "core/gpu.h"

namespace lucida {

void Kernels::include(const KernelOptions& needs) {
    const std::string before = options_.prologue(device_);
    options_.include(needs);
    if (options_.prologue(device_) != before) programs_.clear();
}

const gl::Program& Kernels::get(std::string_view pass, bool guided) {
    if (const auto found = programs_.find({pass, guided}); found != programs_.end()) return found->second;
    KernelOptions options = options_;
    options.features.add(gpu::FEATURE_GUIDING, guided);
    return programs_.try_emplace({pass, guided}, options.prologue(device_) + gl::include(pass)).first->second;
}

}  // namespace lucida
