#include "cli/manual.h"

#include <fmt/format.h>

namespace lucida {
namespace {

std::string escaped(std::string_view text) {
    std::string roff = "\\&";  // so that no line begins with a request
    for (const char c : text) roff += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '`' ? "" : std::string(1, c);
    return roff;
}

std::string listOf(const std::vector<std::pair<std::string, std::string>>& entries) {
    std::string roff;
    for (const auto& [term, text] : entries) roff += fmt::format(".TP\n\\fB{}\\fR\n{}\n", escaped(term), escaped(text));
    return roff;
}

}  // namespace

std::string manualPage(const std::vector<CommandHelp>& commands) {
    std::string page = ".TH LUCIDA 1 \"\" \"Lucida " LUCIDA_VERSION
                       "\"\n.ad l\n"
                       ".SH NAME\nlucida \\- real-time progressive path tracer\n.SH SYNOPSIS\n.nf\n";
    for (const CommandHelp& command : commands) page += escaped(command.usage) + "\n";
    page += ".fi\n.SH COMMANDS\n";
    for (const CommandHelp& command : commands)
        page +=
            fmt::format(".SS {}\n{}\n{}", escaped(command.usage), escaped(command.purpose), listOf(command.options));
    page +=
        ".SH SCENE KEYS\nA scene is JSON with \"version\": 1, the sections camera, film, render, still and sky, "
        "the maps materials and views (of cameras), and the lists objects and lights.\n";
    for (const KeyGroup& group : sceneKeys())
        page += fmt::format(".SS {}\n{}", escaped(group.title), listOf(group.keys));
    return page + ".SH ENVIRONMENT\n" +
           listOf({{"LUCIDA_OIDN", "The library of Open Image Denoise 2, where it is not on the usual path."},
                   {"LUCIDA_KERNELS", "hardware or software: the kind of kernels, whatever the device."},
                   {"LUCIDA_SCHEDULE", "single or wavefront, in place of the one that was measured to be faster."},
                   {"CUDA_VISIBLE_DEVICES", "The NVIDIA GPUs that may be used without a display."}}) +
           ".SH EXIT STATUS\n0: done. 1: the input or the device failed. 2: wrong usage. 128 + N: signal N stopped a "
           "sequence or a batch.\n";
}

}  // namespace lucida
