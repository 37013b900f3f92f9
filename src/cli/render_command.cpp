#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "gl/headless.h"
#include "io/image_writer.h"
#include "io/scene_reader.h"
#include "render/presenter.h"
#include "render/renderer.h"

namespace lucida {
namespace {

constexpr int defaultSamples = 256;

void sampleUntilStopped(Renderer& renderer, const RenderOptions& options, bool stopsByNoise) {
    const int samples = options.samples.value_or(options.seconds || stopsByNoise ? limits::samples : defaultSamples);
    const double seconds = options.seconds.value_or(infinity);
    const Renderer::Progress& progress = renderer.progress();
    ProgressBar bar(options.quiet);
    while (!StopSignal::raised() && !renderer.isFinished()) {
        const bool passEnded = renderer.sample(0.25);
        // Only whole passes count, so time runs out at the end of the pass that is nearest to it.
        if (passEnded && (progress.samples >= samples || progress.seconds * (1 + 0.5 / progress.samples) >= seconds))
            return;
        bar.show(std::max({(progress.samples + renderer.passFraction()) / samples, progress.seconds / seconds,
                           renderer.convergedShare()}),
                 fmt::format("{} spp", progress.samples));
    }
}

std::string encode(const Renderer& renderer, const Display& display, const std::string& output) {
    const ImageFormat format = imageFormatOf(pathFromUtf8(output)).value();
    if (holdsRadiance(format)) return encodeImage(renderer.image(), format);
    return encodeImage(Presenter().develop(renderer.accumulation(), display), format);
}

std::string statsOf(const Renderer& renderer, double startupSeconds) {
    const Renderer::Progress& progress = renderer.progress();
    const nlohmann::json stats = {
        {"device", renderer.device().name},
        {"width", renderer.accumulation().size().x},
        {"height", renderer.accumulation().size().y},
        {"spp", progress.samples},
        {"startup_seconds", startupSeconds},
        {"render_seconds", progress.seconds},
        {"rays", progress.rays},
        {"discarded_samples", progress.discarded},
    };
    return stats.dump(2) + "\n";
}

}  // namespace

void renderCommand(const RenderOptions& options) {
    const Stopwatch sinceStart;
    for (const std::string& output : options.outputs) within(output, [&] { checkWritable(pathFromUtf8(output)); });
    if (!options.statsFile.empty()) within(options.statsFile, [&] { checkWritable(pathFromUtf8(options.statsFile)); });

    const gl::HeadlessContext context(options.device);
    Assets assets;
    const Scene scene = loadScene(options.scene.file, options.scene.assignments, assets);
    Warnings warnings = assets.takeWarnings();
    Renderer renderer(gl::currentDevice(), options.firstSample);
    within(options.scene.file, [&] { renderer.update(scene, warnings); });
    printWarnings(warnings);
    const double startupSeconds = sinceStart.seconds();

    const StopSignal stopSignal;
    sampleUntilStopped(renderer, options, scene.render.noise > 0);
    const Renderer::Progress& progress = renderer.progress();
    if (progress.discarded > 0) {
        printWarnings({fmt::format("{} samples were not finite, or were cut short by the driver, and count as black",
                                   progress.discarded)});
    }
    if (progress.samples == 0) printWarnings({"stopped within the first pass, so the picture has gaps"});

    FileBatch files;
    for (const std::string& output : options.outputs)
        within(output, [&] { files.add(pathFromUtf8(output), encode(renderer, scene.film.display, output)); });
    if (!options.statsFile.empty())
        within(options.statsFile,
               [&] { files.add(pathFromUtf8(options.statsFile), statsOf(renderer, startupSeconds)); });
    files.commit();
    if (!options.quiet) {
        fmt::print(stderr, "{} {} spp in {:.1f} s on {}: {}\n", StopSignal::raised() ? "Stopped at" : "Rendered",
                   progress.samples, progress.seconds, renderer.device().name, fmt::join(options.outputs, ", "));
    }
}

}  // namespace lucida
