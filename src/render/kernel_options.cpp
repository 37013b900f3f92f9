#include "render/kernel_options.h"

#include <fmt/format.h>

namespace lucida {

void KernelOptions::include(const KernelOptions& other) {
    features.add(other.features);
    slots |= other.slots;
    treeDepth = std::max(treeDepth, other.treeDepth);
}

std::string KernelOptions::prologue(const gl::Device& device) const {
    constexpr std::string_view ballot =
        "#extension GL_ARB_shader_ballot : require\n#extension GL_ARB_gpu_shader_int64 : require\n#define BALLOT\n";
    const int stackSize = std::max(16, treeDepth / 8 * 8 + 8);  // in steps, so that scenes share kernels
    std::array<uint, (gpu::FEATURE_COUNT + 31) / 32> words{};
    for (uint i = 0; i < gpu::FEATURE_COUNT; ++i) words[i / 32] |= features.has(i) ? 1U << i % 32 : 0;
    return fmt::format(
        "{}const uint FEATURES[] = uint[]({:#x}u);\n#define SLOTS {:#x}u\n#define STACK_SIZE {}\n#define GROUP_SIZE "
        "{}\n"
        "#define GROUP_ROWS {}\n",  // GLSL 4.30 takes only literals in a layout
        device.hasBallot ? ballot : "", fmt::join(words, "u, "), slots, stackSize, groupSize(device),
        groupSize(device) / 8);
}

}  // namespace lucida
