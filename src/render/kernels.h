#pragma once

#include <map>
#include <optional>
#include <set>

#include "gl/program.h"
#include "render/kernel_options.h"

namespace lucida {

inline constexpr std::string_view singleShader = "schedule/single.comp";

// One of the programs that trace rays.
struct Kernel {
    std::string_view shader;
    bool isGuided = false;  // most scenes give guiding up early, and then should not pay for its code
    bool isOfPhotons = false;
    uint queue = 0;  // which stage of schedule/wavefront.comp it runs

    std::string code(KernelOptions options, const gl::Device& device) const;
    auto operator<=>(const Kernel&) const = default;  // NOLINT(modernize-use-nullptr): it mistakes the implied 0
};

// Kernels with the same options. Only those can work together, since the options decide how paths are stored.
struct KernelSet {
    KernelOptions options;
    std::map<Kernel, gl::Program> programs;
    std::set<Kernel> untried;  // A driver may finish compiling only at first use, which these have not had.

    // Compiles those that it lacks. All are begun before it waits for any, so a GPU's driver compiles them side by
    // side.
    void add(const std::set<Kernel>& kernels, const gl::Device& device);
};

// Kernels that a renderer would like to have, but does not wait for.
struct KernelOrder {
    gl::Device device;
    KernelOptions options;
    std::set<Kernel> kernels;

    // For any context that shares its objects with the renderer's.
    KernelSet compile() const;
};

// The kernels, specialised for the scenes so far and compiled at first use. The needs only ever grow, so that dragging
// a parameter through zero compiles once.
//
// A spare set with more features can be compiled ahead. It renders the same picture more slowly, and takes over at once
// when a new feature is needed, until the specialised kernels have been compiled elsewhere too.
class Kernels {
public:
    explicit Kernels(gl::Device device) : device_(std::move(device)) {}

    void include(const KernelOptions& needs);
    // Whether it has been compiled, and has also run.
    bool isWarm(const Kernel& kernel) const {
        return inUse_.programs.contains(kernel) && !inUse_.untried.contains(kernel);
    }
    // `isWarm` is false for these until `get` has been called, so that they are still warmed up. If the driver refuses
    // one, this tries again without the optional extensions.
    void compile(const std::set<Kernel>& kernels);
    const gl::Program& get(const Kernel& kernel);

    // The options that are worth compiling in the background, if any, when the needs are `likely` to grow by so much.
    std::optional<KernelOptions> optionsToCompile(const KernelOptions& likely) const;
    // Takes such a set, unless the needs have outgrown it meanwhile.
    void adopt(KernelSet set);

    int built() const { return built_; }  // while the renderer waited
    const Features& features() const { return inUse_.options.features; }
    const gl::Device& device() const { return device_; }

private:
    bool covers(const KernelOptions& options, const KernelOptions& needs) const;
    bool isSpecialised(const KernelSet& set) const { return covers(needs_, set.options); }

    gl::Device device_;
    KernelOptions needs_;
    KernelSet inUse_;
    KernelSet spare_;
    int built_ = 0;
};

}  // namespace lucida
