// print_shader FOLDER: writes each pass as each kind of driver gets it, with every feature and with none, for
// glslangValidator.
#include "core/embedded.h"
#include "core/files.h"
#include "gl/shader_source.h"
#include "render/scheduler.h"

namespace lucida {
namespace {

std::vector<Kernel> allKernels() {
    std::vector<Kernel> kernels = Scheduler::kernelsOf({Schedule::Wavefront}, Features::all());
    kernels.push_back({"schedule/single.comp", false, true});
    for (const auto& [path, code] : embeddedShaders()) {
        const bool isPass = !path.ends_with(".glsl") && !path.ends_with(".h");
        if (isPass && path != kernels[0].shader) kernels.push_back({path});
    }
    return kernels;
}

void writeAll(const Path& folder) {
    // Only llvmpipe caps loops, and ballot is taken only with GLSL 4.50.
    for (int kind = 0; kind < 24; ++kind) {
        const bool hasAll = kind % 2 == 1;
        const int language = kind / 8;
        const gl::Device device{
            .takesSoftwareKernels = (kind & 2) != 0, .capsLoops = (kind & 4) != 0, .hasBallot = language == 2};
        const KernelOptions options{hasAll ? Features::all() : Features(), hasAll ? ~0U : 0};
        int number = 0;
        for (const Kernel& kernel : allKernels()) {
            const std::string name = fmt::format("{}-{}-{}", kind, number++, utf8(Path(kernel.shader).filename()));
            const std::string finishes = fmt::format("const bool FINISHES = {};\n", hasAll);
            writeFile(folder / name,
                      gl::assemble(finishes + kernel.code(options, device), language == 0 ? 430 : 450).text);
        }
    }
}

}  // namespace
}  // namespace lucida

int main(int argc, char** argv) try {
    if (argc == 2) lucida::writeAll(argv[1]);
    return argc == 2 ? 0 : 2;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
