#include "render/kernel_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "render/layer_table.h"

namespace lucida {
namespace {

// The sizes go up in steps, so that scenes share kernels. The shortest stack is quicker only on a software driver, and
// few meshes would fit it.
int stackSize(const KernelOptions& options, const gl::Device& device) {
    if (device.takesSoftwareKernels && !options.features.has(gpu::FEATURE_MESHES) && options.treeDepth < 4) return 4;
    return std::max(16, options.treeDepth / 8 * 8 + 8);
}

}  // namespace

void KernelOptions::include(const KernelOptions& other) {
    features.add(other.features);
    slots |= other.slots;
    treeDepth = std::max(treeDepth, other.treeDepth);
}

std::string KernelOptions::prologue(const gl::Device& device, bool isForSingle) const {
    std::string text = device.hasBallot
                           ? "#extension GL_ARB_shader_ballot : require\n#extension GL_ARB_gpu_shader_int64 : require\n"
                           : "";
    // NVIDIA's compiler otherwise makes real calls in a megakernel, which can halve its speed.
    if (isForSingle && isSingleTunedForNvidia(device, features)) text += "#pragma optionNV(inline all)\n";
    std::array<uint, (gpu::FEATURE_COUNT + 31) / 32> words{};
    for (uint i = 0; i < gpu::FEATURE_COUNT; ++i) words[i / 32] |= features.has(i) ? 1U << i % 32 : 0;
    text += fmt::format("const uint FEATURES[] = uint[]({:#x}u);\nconst uint SLOTS = {:#x}u;\n",
                        fmt::join(words, "u, "), slots);

    // As macros: GLSL 4.30 takes only literals in a layout.
    const auto define = [&](std::string_view name, auto value) {
        text += fmt::format("#define {} {:d}\n", name, value);
    };
    define("STACK_SIZE", stackSize(*this, device));
    define("GROUP_SIZE", isForSingle ? groupSizeOfSingle(device, features) : groupSize(device));
    define("GROUP_ROWS", groupShape(device).y);
    define("FOR_SOFTWARE", device.takesSoftwareKernels);
    define("CAPS_LOOPS", device.capsLoops);
    define("HAS_BALLOT", device.hasBallot);
    return text + layerDefinitions();
}

}  // namespace lucida
