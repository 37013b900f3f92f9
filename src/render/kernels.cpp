#include "render/kernels.h"

#include "core/progress.h"
#include "gl/fence.h"

namespace lucida {

std::string Kernel::code(KernelOptions options, const gl::Device& device) const {
    options.features.add(gpu::FEATURE_GUIDING, isGuided).add(gpu::FEATURE_PHOTON_KERNEL, isOfPhotons);
    return fmt::format("{}// {}, queue {}\n#define QUEUE {}\n{}", options.prologue(device), shader, queue, queue,
                       gl::include(shader));
}

KernelSet KernelOrder::compile() const {
    KernelSet set{options};
    for (const Kernel& kernel : kernels) {
        throwIfCancelled();
        set.programs.try_emplace(kernel, kernel.code(options, device));
    }
    gl::Fence().wait();  // Another context is sure to see only what has been completed.
    return set;
}

// The code is compared, since trees of similar depths share it.
bool Kernels::covers(const KernelOptions& options, const KernelOptions& needs) const {
    KernelOptions both = options;
    both.include(needs);
    return both.prologue(device_) == options.prologue(device_);
}

void Kernels::include(const KernelOptions& needs) {
    needs_.include(needs);
    if (covers(inUse_.options, needs_)) return;
    inUse_ = covers(spare_.options, needs_) ? std::exchange(spare_, {}) : KernelSet{needs_};
}

const gl::Program& Kernels::get(const Kernel& kernel) {
    if (const auto found = inUse_.programs.find(kernel); found != inUse_.programs.end()) return found->second;
    throwIfCancelled();
    ++built_;
    try {
        return inUse_.programs.try_emplace(kernel, kernel.code(inUse_.options, device_)).first->second;
    } catch (const gl::RefusedShader&) {
        if (!std::exchange(device_.hasBallot, false)) throw;
        return get(kernel);
    }
}

std::optional<KernelOptions> Kernels::optionsToCompile(const KernelOptions& likely) const {
    if (!isSpecialised(inUse_)) return needs_;
    KernelOptions wide = needs_;
    wide.include(likely);
    if (covers(inUse_.options, wide) || covers(spare_.options, wide)) return std::nullopt;
    return wide;
}

void Kernels::adopt(KernelSet set) {
    if (!covers(set.options, needs_)) return;
    if (!isSpecialised(set)) {
        spare_ = std::move(set);
    } else if (!isSpecialised(inUse_)) {
        spare_ = std::exchange(inUse_, std::move(set));
    }
}

}  // namespace lucida
