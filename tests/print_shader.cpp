// print_shader PASS all|none: prints a pass as a driver gets it, with every feature or none, for glslangValidator.
#include <iostream>

#include "gl/program.h"
#include "gl/shader_source.h"
#include "render/kernel_options.h"

int main(int argc, char** argv) {
    using namespace lucida;
    if (argc != 3) return 2;
    const bool all = std::string_view(argv[2]) == "all";
    const KernelOptions options{.features = all ? Features::all() : Features(), .slots = all ? ~0U : 0};
    std::cout << gl::assemble(options.prologue({.hasBallot = all}) + gl::include(argv[1]), all ? 450 : 430).text;
}
