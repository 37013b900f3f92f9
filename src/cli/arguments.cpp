#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "cli/manual.h"
#include "cli/values.h"
#include "core/text.h"
#include "io/image/image_writer.h"
#include "io/scene/scene_reader.h"
#include "output/movie.h"

namespace lucida {
namespace {

// An option whose text `take` reads. An Error from that is wrong usage.
CLI::Option* addParsed(CLI::App& command, const std::string& name, const std::string& type, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
    const auto guarded = [=](const std::string& text) {
        try {
            take(text);
        } catch (const Error& error) {
            throw CLI::ValidationError(name, error.what());
        }
    };
    return command.add_option_function<std::string>(name, guarded, help)->type_name(type);
}

// An option that stands for `--set KEY=...`.
CLI::Option* addShortForm(CLI::App& command, SceneOptions& scene, const std::string& name, const std::string& type,
                          const std::string& key, const std::string& help) {
    return addParsed(command, name, type, help,
                     [&scene, key](const std::string& value) { scene.assignments.push_back(key + "=" + value); });
}

CLI::Option* repeatable(CLI::Option* option) {
    return option->allow_extra_args(false)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void addFile(CLI::App& command, SceneOptions& scene) {
    command.add_option("FILE", scene.file, "A scene, a model, a picture that carries its scene, or builtin:NAME");
}

void addChanges(CLI::App& command, SceneOptions& scene) {
    repeatable(command.add_option("--set", scene.assignments, "Change a key of the scene; may be repeated"))
        ->type_name("KEY=VALUE")
        ->check([](const std::string& text) -> std::string {
            return text.find('=') == std::string::npos ? "expected KEY=VALUE, as in camera.aperture=0.1" : "";
        });
    addShortForm(command, scene, "--sky", "FILE", "sky.file", "An image, a folder of six faces, or builtin:NAME");
}

void addFilmSize(CLI::App& command, SceneOptions& scene) {
    addParsed(command, "--size", "WxH", "The picture's size", [&scene](const std::string& text) {
        const ivec2 size = parseSize(text);
        scene.assignments.push_back(fmt::format("film.width={}", size.x));
        scene.assignments.push_back(fmt::format("film.height={}", size.y));
    });
}

void addOutputs(CLI::App& command, RenderOptions& options, bool takesFilms = false) {
    const std::string kinds = takesFilms ? ".png, .jpg, .exr, .hdr or .pfm, or for a film .mp4, .webm or .gif"
                                         : ".png, .jpg, .exr, .hdr or .pfm";
    repeatable(command.add_option("-o,--output", options.outputs, "A " + kinds + "; may be repeated"))
        ->type_name("OUT")
        ->required()
        ->check([=](const std::string& name) -> std::string {
            const Path path = pathFromUtf8(name);
            return imageFormatOf(path) || (takesFilms && isMovieFile(path)) ? "" : name + " must end in " + kinds;
        });
}

void addDeviceAndQuiet(CLI::App& command, RenderOptions& options) {
    command.add_option("--device", options.device, "Its place in the list of `lucida info`, from 0")->type_name("N");
    command.add_flag("--quiet", options.quiet, "Show no progress");
}

void addDenoising(CLI::App& command, SceneOptions& scene) {
    command.add_flag_callback(
        "--denoise", [&scene] { scene.assignments.emplace_back("still.denoiser=best"); },
        "Denoise with the best denoiser present");
    addShortForm(command, scene, "--denoiser", "NAME", "still.denoiser", "Denoise with this one: builtin, oidn or none")
        ->check(CLI::IsMember({"builtin", "oidn", "none"},
                              [](const std::string& name) { return lowercase(trimmed(name)); }));
}

void addRendering(CLI::App& command, RenderOptions& options) {
    SceneOptions& scene = options.scene;
    addChanges(command, scene);
    addFilmSize(command, scene);
    command.add_option("--spp", options.samples, "Stop at this many samples per pixel; with no stop, at still.samples")
        ->type_name("N")
        ->check(CLI::Range(1, limits::samples));
    command.add_option("--time", options.seconds, "Stop after this much sampling")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.0, 1e9));
    addShortForm(command, scene, "--noise", "LEVEL", "render.noise",
                 "Stop each region at this relative error, such as 0.02")
        ->check(CLI::Range(0.0, 1.0));
    addDenoising(command, scene);
    command.add_flag("--layers", options.hasLayers,
                     "Add alpha, albedo, normal, depth, id and light by bounce to an EXR");
    command.add_option("--first-sample", options.firstSample, "Start at this sample of the sequence, for merge")
        ->type_name("K")
        ->check(CLI::Range(0, 1 << 30));
    command.add_option("--checkpoint", options.checkpoint, "Save progress there, and go on from it if it exists")
        ->type_name("FILE");
    command.add_option("--checkpoint-every", options.checkpointSeconds, "How often; by default every 60")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.0, 1e9));
    command.add_option("--tile-pixels", options.tilePixels, "Render at most about this many at once, to save memory")
        ->type_name("N")
        ->check(CLI::Range(256, 1 << 30));
    command.add_option("--stats", options.statsFile, "Write the device, samples and times there as JSON")
        ->type_name("FILE");
    addDeviceAndQuiet(command, options);
}

void addSequence(CLI::App& command, SequenceOptions& sequence) {
    command.add_flag("--turntable", sequence.turns, "Frames of the camera going once around its target");
    command.add_flag("--spin", sequence.spins, "Frames of the product turning, while camera, lights and floor stay")
        ->excludes("--turntable");
    command.add_option("--arc", sequence.arc, "How far either of those turns; by default 360")
        ->type_name("DEGREES")
        ->check(CLI::Range(-36000.0, 36000.0));
    command.add_flag("--ease", sequence.eases, "Start and end that turn gently");
    addParsed(command, "--sweep", "KEY=VALUES", "Frames of a key at FROM:TO, FROM:TO:log or A,B,C",
              [&sequence](const std::string& text) { sequence.sweep = parseSweep(text); });
    command.add_flag("--animate", sequence.animates, "Frames of the models' animations");
    command.add_option("--at", sequence.startSeconds, "Pose the models at this time; with --animate, start there")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.0, 1e8));
    command.add_option("--fps", sequence.framesPerSecond, "Frames a second of --animate, and of a film; by default 24")
        ->type_name("RATE")
        ->check(CLI::Range(1e-3, 1e6));
    command.add_option("--shutter", sequence.shutter, "Motion blur: the share of each frame's time that is exposed")
        ->type_name("SHARE")
        ->check(CLI::Range(0.0, 1.0));
    command.add_option("--frames", sequence.frames, "How many frames the sequence has")
        ->type_name("N")
        ->check(CLI::Range(1, 1'000'000));
    addParsed(command, "--frame-range", "FIRST:LAST[:STEP]",
              "Render only these frames, counting from 1; K/N is the Kth of N equal runs",
              [&sequence](const std::string& text) { sequence.range = parseFrameRange(text); });
}

void addLive(CLI::App& command, RenderOptions& options) {
    CLI::Option* live = command.add_flag("--live", options.isLive, "Frames as the viewer shows them while things move")
                            ->excludes("--checkpoint");
    command.add_option("--live-share", options.liveShare, "The share of the pixels that get a path in each frame")
        ->type_name("S")
        ->check(CLI::Range(MovingFrame::leastShare, 1.0F))
        ->needs(live);
}

void refuseOverwriting(const RenderOptions& options) {
    const auto place = [](const std::string& name) {
        return std::filesystem::absolute(pathFromUtf8(name)).lexically_normal();
    };
    std::vector<std::string> taken = options.outputs;
    taken.push_back(options.scene.file);
    for (const std::string& name : {options.checkpoint, options.statsFile}) {
        const auto isSame = [&](const std::string& other) { return !other.empty() && place(other) == place(name); };
        if (!name.empty() && std::ranges::any_of(taken, isSame))
            throw CLI::ValidationError(name + " is named twice, and one use would overwrite the other");
        taken.push_back(name);
    }
}

// Each of these adds a command, and returns what runs it.
using Action = std::function<void()>;

Action addViewer(CLI::App& app) {
    const auto options = std::make_shared<ViewerOptions>(ViewerOptions{{std::string(defaultScene)}});
    addFile(app, options->scene);
    addChanges(app, options->scene);
    addParsed(app, "--size", "WxH", "The window's size",
              [=](const std::string& text) { options->size = parseSize(text); });
    app.add_option("--gallery", options->gallery, "Show random scenes, from this seed on")->type_name("SEED");
    return [=] { viewerCommand(*options); };
}

Action addRender(CLI::App& command) {
    const auto options = std::make_shared<RenderOptions>(RenderOptions{.scene = {std::string(defaultScene)}});
    const auto sequence = std::make_shared<SequenceOptions>();
    addFile(command, options->scene);
    addOutputs(command, *options, true);
    command.add_option("--look", options->look, "One of the scene's looks, or all; {look} in OUT stands for its name")
        ->type_name("NAME");
    command.add_option("--view", options->view, "One of the scene's views, or all; {view} in OUT stands for its name")
        ->type_name("NAME");
    command.add_flag("--studio", options->dresses,
                     "Dress a bare model as the viewer does: a studio, or daylight for a place");
    addRendering(command, *options);
    addShortForm(command, options->scene, "--seed", "N", "render.seed", "Chooses the noise")
        ->check(CLI::TypeValidator<std::uint32_t>(""));
    addSequence(command, *sequence);
    addLive(command, *options);
    command.add_flag("!--no-steady", options->steadies, "Denoise each frame of a film by itself, which is quicker");
    command.footer("A sequence's frames replace the #### in OUT. An OUT without it becomes one labelled sheet.");
    command.callback([=, &command] {
        const bool isFilm = std::ranges::any_of(options->outputs, isMovieFile, pathFromUtf8);
        if (command.count("--fps") > 0 && !sequence->animates && !isFilm)
            throw CLI::ValidationError("--fps requires --animate or a film");
        if (!sequence->isSequence() &&
            (isFilm || command.count("--frames") + command.count("--frame-range") + command.count("--shutter") > 0))
            throw CLI::ValidationError("frames and films need --turntable, --spin, --sweep or --animate");
        if (command.count("--arc") + command.count("--ease") > 0 && !sequence->turns && !sequence->spins)
            throw CLI::ValidationError("--arc and --ease need --turntable or --spin");
        const auto isExr = [](const std::string& name) {
            return imageFormatOf(pathFromUtf8(name)) == ImageFormat::Exr;
        };
        if (options->hasLayers && std::ranges::none_of(options->outputs, isExr))
            throw CLI::ValidationError("--layers needs an output that ends in .exr");
        refuseOverwriting(*options);
    });
    return [=] { renderCommand(*options, *sequence); };
}

std::shared_ptr<InfoOptions> addReporting(CLI::App& command, bool takesScene = true) {
    auto options = std::make_shared<InfoOptions>();
    if (takesScene) {
        addFile(command, options->scene);
        addChanges(command, options->scene);
    }
    command.add_option("--device", options->device, "Its place in the list of devices, from 0")->type_name("N");
    command.add_flag("--json", options->json, "Print JSON");
    return options;
}

Action addInfo(CLI::App& command) {
    return [options = addReporting(command)] { infoCommand(*options); };
}

Action addBench(CLI::App& command) {
    const auto options = addReporting(command);
    options->scene.file = defaultScene;
    addFilmSize(command, options->scene);
    return [=] { benchCommand(*options); };
}

Action addCheck(CLI::App& command) {
    return [options = addReporting(command, false)] { checkCommand(*options); };
}

Action addRandom(CLI::App& command) {
    const auto scene = std::make_shared<SceneOptions>();
    const auto seed = std::make_shared<std::uint32_t>(1);
    command.add_option("--seed", *seed, "Chooses the scene")->type_name("N");
    command.add_option("-o,--output", scene->file, "The scene file")
        ->type_name("SCENE.json")
        ->required()
        ->check(
            [](const std::string& name) { return isSceneFile(pathFromUtf8(name)) ? "" : name + " must end in .json"; });
    addChanges(command, *scene);
    addFilmSize(command, *scene);
    return [=] { randomCommand(*seed, scene->assignments, scene->file); };
}

Action addBatch(CLI::App& command) {
    const auto options = std::make_shared<BatchOptions>();
    command.add_option("--count", options->count, "How many")
        ->type_name("N")
        ->required()
        ->check(CLI::Range(1, 100'000));
    command.add_option("--seed", options->seed, "The seed of the first scene; the others follow it")->type_name("N");
    command.add_option("-o,--output", options->folder, "Made if it is not there")->type_name("FOLDER")->required();
    addRendering(command, options->render);
    return [=] { batchCommand(*options); };
}

Action addMerge(CLI::App& command) {
    const auto parts = std::make_shared<std::vector<std::string>>();
    const auto options = std::make_shared<RenderOptions>();
    command.add_option("PART.exr", *parts, "Renders of one scene, each with its own --first-sample")
        ->required()
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    addOutputs(command, *options);
    addDenoising(command, options->scene);
    addDeviceAndQuiet(command, *options);
    return [=] { mergeCommand(*parts, *options); };
}

CommandHelp helpOf(const CLI::App& command) {
    CommandHelp help{command.get_parent() != nullptr ? "lucida " + command.get_name() : "lucida",
                     command.get_description() + " " + command.get_footer()};
    for (const CLI::Option* option : command.get_options()) {
        if (option == command.get_help_ptr()) continue;
        const std::string type = option->get_type_name().substr(0, option->get_type_name().find(':'));
        const std::string term =
            option->get_name(true, true) + (option->get_positional() || type.empty() ? "" : " " + type);
        help.options.emplace_back(term, option->get_description());
        if (option->get_required())
            help.usage += " " + (option->get_positional() ? term + "..." : option->get_name() + " " + type);
        if (!option->get_required() && option->get_positional()) help.usage += " [" + term + "]";
    }
    return help;
}

std::string manualOf(const CLI::App& app) {
    std::vector<CommandHelp> commands{helpOf(app)};
    for (const CLI::App* command : app.get_subcommands(nullptr)) commands.push_back(helpOf(*command));
    return manualPage(commands);
}

}  // namespace

ExitStatus runCommandLine(int argc, const char* const* argv) {
    CLI::App app("Lucida, a real-time progressive path tracer. Without a command it opens the viewer.", "lucida");
    app.set_version_flag("--version", "Lucida " LUCIDA_VERSION);
    app.option_defaults()->take_last();
    app.require_subcommand(0, 1);

    std::map<const CLI::App*, Action> actions{{&app, addViewer(app)}};
    const auto add = [&](const char* name, const char* purpose, const std::function<Action(CLI::App&)>& define) {
        CLI::App* command = app.add_subcommand(name, purpose);
        actions[command] = define(*command);
    };
    add("render", "Render without a window or a display.", addRender);
    add("info", "Describe the device and, given a file, what that holds.", addInfo);
    add("bench", "Time each schedule on this device, and use the fastest from now on.", addBench);
    add("check", "Render scenes with known answers under each schedule, and report on this device.", addCheck);
    add("random", "Write a random scene.", addRandom);
    add("batch", "Render random scenes, each beside its scene file, and a contact sheet.", addBatch);
    add("merge", "Join partial renders of one scene, weighted by their samples.", addMerge);
    add("schema", "Print the JSON Schema of scene files.",
        [](CLI::App&) { return [] { fmt::print("{}", sceneSchema()); }; });
    add("manual", "Print the manual page, in roff.",
        [&](CLI::App&) { return [&] { fmt::print("{}", manualOf(app)); }; });

    try {
        app.parse(argc, argv);
        if (!app.get_subcommands().empty() && !app.parse_order().empty())
            throw CLI::ValidationError("the command must come before its file and options");
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0) return static_cast<ExitStatus>(app.exit(error));
        fmt::print(stderr, "lucida: {} (see --help)\n", error.what());
        return WrongUsage;
    }
    actions.at(app.get_subcommands().empty() ? &app : app.get_subcommands()[0])();
    return Done;
}

}  // namespace lucida
