#include <fmt/format.h>

#include "cli/render_job.h"
#include "io/scene/scene_reader.h"
#include "output/merge.h"
#include "output/sequence.h"

namespace lucida {

void renderCommand(const RenderOptions& options, const SequenceOptions& sequence) {
    const std::vector<Path> outputs = pathsOf(options.outputs);
    checkOutputs(outputs, {1, 1});
    RenderJob job(options, 1, RenderJob::WhenStopped::Save);
    Assets assets;
    Scene scene;
    whileLoading(options.quiet, startTask([&] {
                     SceneDraft draft = openScene(options.scene.file, assets);
                     applyAssignments(draft, options.scene.assignments);
                     finishScene(draft, options.scene.file);
                     scene = within(options.scene.file, [&] { return Sequence(draft, sequence).scene(1); });
                 }));
    printWarnings(assets.takeWarnings());
    job.shoot(scene, outputs);
    job.finish(fmt::format("{}", fmt::join(options.outputs, ", ")));
}

void mergeCommand(const std::vector<std::string>& parts, const RenderOptions& options) {
    const std::vector<Path> outputs = pathsOf(options.outputs);
    Assets assets;
    const Denoiser denoiser =
        parseScene(R"({"version": 1, "sky": {"color": 0}})", ".", assets, options.scene.assignments).still.denoiser;
    std::optional<gl::HeadlessContext> context;
    if (needsToneMapping(outputs) || denoiser != Denoiser::None) context.emplace(options.device);
    Warnings warnings;
    const int samples = merge(pathsOf(parts), outputs, denoiser, warnings);
    printWarnings(warnings);
    if (!options.quiet) fmt::print(stderr, "Merged {} spp: {}\n", samples, fmt::join(options.outputs, ", "));
}

}  // namespace lucida
