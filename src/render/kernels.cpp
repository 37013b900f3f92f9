#include "render/kernels.h"

#include "core/progress.h"
#include "gl/fence.h"

namespace lucida {

std::string Kernel::code(KernelOptions options, const gl::Device& device) const {
    options.features.add(gpu::FEATURE_GUIDING, isGuided).add(gpu::FEATURE_PHOTON_KERNEL, isOfPhotons);
    return fmt::format("{}// {}, queue {}\n#define QUEUE {}\n{}", options.prologue(device, shader == singleShader),
                       shader, queue, queue, gl::include(shader));
}

void KernelSet::add(const std::set<Kernel>& kernels, const gl::Device& device) {
    std::map<Kernel, gl::Compilation> begun;
    for (const Kernel& kernel : kernels) {
        throwIfCancelled();
        if (!programs.contains(kernel)) begun.try_emplace(kernel, kernel.code(options, device));
    }
    for (auto& [kernel, compilation] : begun) {
        throwIfCancelled();
        programs.try_emplace(kernel, std::move(compilation));
    }
}

KernelSet KernelOrder::compile() const {
    KernelSet set{options};
    set.add(kernels, device);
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

void Kernels::compile(const std::set<Kernel>& kernels) {
    const size_t before = inUse_.programs.size();
    for (const Kernel& kernel : kernels) {
        if (!isWarm(kernel)) inUse_.untried.insert(kernel);
    }
    try {
        inUse_.add(kernels, device_);
    } catch (const gl::RefusedShader&) {
        if (!std::exchange(device_.hasBallot, false)) throw;
        inUse_.add(kernels, device_);
    }
    built_ += static_cast<int>(inUse_.programs.size() - before);
}

const gl::Program& Kernels::get(const Kernel& kernel) {
    if (!isWarm(kernel)) compile({kernel});
    inUse_.untried.erase(kernel);
    return inUse_.programs.at(kernel);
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
