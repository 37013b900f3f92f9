#include <CLI/CLI.hpp>

#include <regex>

#include "cli/commands.h"
#include "io/image_writer.h"
#include "io/scene_reader.h"
#include "viewer/viewer.h"

namespace lucida {
namespace {

enum ExitStatus { Done = 0, Failed = 1, WrongUsage = 2 };

ivec2 parseSize(const std::string& text) {
    std::smatch match;
    if (!std::regex_match(text, match, std::regex("([1-9][0-9]{0,8})[xX]([1-9][0-9]{0,8})"))) {
        throw CLI::ValidationError("--size", "expected WIDTHxHEIGHT, as in 1280x720, and found " + text);
    }
    return {std::stoi(match[1]), std::stoi(match[2])};
}

std::string checkAssignment(const std::string& text) {
    return text.find('=') == std::string::npos ? "expected KEY=VALUE, as in camera.aperture=0.1" : "";
}
std::string checkOutput(const std::string& name) {
    return imageFormatOf(pathFromUtf8(name)) ? "" : name + " must end in .png, .jpg, .exr, .hdr or .pfm";
}

// An option that stands for `--set KEY=...`.
CLI::Option* addShortForm(CLI::App& command, SceneOptions& scene, const std::string& name, const std::string& key,
                          const std::string& help) {
    return command.add_option_function<std::string>(
        name, [&scene, key](const std::string& value) { scene.assignments.push_back(key + "=" + value); }, help);
}

void addSceneOptions(CLI::App& command, SceneOptions& scene) {
    command.add_option("FILE", scene.file, "A scene, a model, or builtin:NAME");
    command.add_option("--set", scene.assignments, "Change a key of the scene; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->check(checkAssignment);
    addShortForm(command, scene, "--sky", "sky.file", "An image, a folder of six faces, or builtin:NAME")
        ->type_name("FILE");
}

void addRenderOptions(CLI::App& command, RenderOptions& options) {
    addSceneOptions(command, options.scene);
    command.add_option("-o,--output", options.outputs, "A .png, .jpg, .exr, .hdr or .pfm; may be repeated")
        ->type_name("OUT")
        ->required()
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->check(checkOutput);
    command.add_option("--spp", options.samples, "Stop at this many samples per pixel (256 if no stop is given)")
        ->check(CLI::Range(1, limits::samples));
    command.add_option("--time", options.seconds, "Stop after this many seconds of sampling")
        ->check(CLI::Range(0.0, 1e9));
    addShortForm(command, options.scene, "--noise", "render.noise",
                 "Stop each region at this relative error, such as 0.02")
        ->type_name("LEVEL")
        ->check(CLI::Range(0.0, 1.0));
    const auto setSize = [&options](const std::string& text) {
        const ivec2 size = parseSize(text);
        options.scene.assignments.push_back(fmt::format("film.width={}", size.x));
        options.scene.assignments.push_back(fmt::format("film.height={}", size.y));
    };
    command.add_option_function<std::string>("--size", setSize, "The picture's size")->type_name("WxH");
    addShortForm(command, options.scene, "--seed", "render.seed", "Chooses the noise")
        ->type_name("N")
        ->check(CLI::TypeValidator<std::uint32_t>(""));
    command.add_option("--first-sample", options.firstSample, "Start at this sample of the sequence")
        ->check(CLI::Range(0, 1 << 30));
    command.add_option("--stats", options.statsFile, "Write the device, samples and times there as JSON")
        ->type_name("FILE");
    command.add_option("--device", options.device, "Its place in the list of `lucida info`, from 0");
    command.add_flag("--quiet", options.quiet, "Show no progress");
}

int run(int argc, char** argv) {
    CLI::App app("Lucida, a real-time progressive path tracer. Without a command it opens the viewer.", "lucida");
    app.set_version_flag("--version", "Lucida " LUCIDA_VERSION);
    app.option_defaults()->take_last();
    app.require_subcommand(0, 1);

    SceneOptions viewed{std::string(defaultScene)};
    ivec2 windowSize(1280, 720);
    addSceneOptions(app, viewed);
    app.add_option_function<std::string>(
           "--size", [&](const std::string& text) { windowSize = parseSize(text); }, "The window's size")
        ->type_name("WxH");

    RenderOptions render{.scene = viewed};
    CLI::App& renderApp = *app.add_subcommand("render", "Render without a window or a display");
    addRenderOptions(renderApp, render);

    InfoOptions info;
    CLI::App& infoApp = *app.add_subcommand("info", "Describe the device and, given a file, what that holds");
    addSceneOptions(infoApp, info.scene);
    infoApp.add_option("--device", info.device, "Its place in the list of devices, from 0");
    infoApp.add_flag("--json", info.json, "Print JSON");

    try {
        app.parse(argc, argv);
        if (!app.get_subcommands().empty() && !app.parse_order().empty())
            throw CLI::ValidationError("the command must come before its file and options");
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0) return app.exit(error);
        fmt::print(stderr, "lucida: {} (see --help)\n", error.what());
        return WrongUsage;
    }

    if (renderApp.parsed()) {
        renderCommand(render);
    } else if (infoApp.parsed()) {
        infoCommand(info);
    } else {
        Viewer viewer(viewed.file, viewed.assignments, windowSize);
        while (viewer.isOpen()) viewer.frame();
    }
    return Done;
}

}  // namespace
}  // namespace lucida

int main(int argc, char** argv) {
    try {
        return lucida::run(argc, argv);
    } catch (const std::bad_alloc&) {
        std::fputs("lucida: out of memory\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "lucida: %s\n", error.what());
    }
    return lucida::Failed;
}
