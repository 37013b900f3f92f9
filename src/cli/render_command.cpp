#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/render_job.h"
#include "output/merge.h"

namespace lucida {
namespace {

// `wanted` is a name, `all`, or empty for none.
std::vector<std::string> chosenAmong(std::vector<std::string> known, const std::string& wanted, const std::string& file,
                                     std::string_view kind) {
    if (wanted.empty()) return {};
    if (wanted != "all" || std::ranges::count(known, wanted) > 0) return {wanted};
    if (known.empty()) throw Error("{}: it has no {}", file, kind);
    return known;
}

std::vector<Shot> shotsOf(const RenderOptions& options, const SequenceOptions& sequence, Assets& assets) {
    const std::string& file = options.scene.file;
    const SceneDraft scene = openScene(file, assets);
    if (options.dresses && !scene.isBareModel())
        assets.warn("--studio is for a bare model, and leaves a scene as it is");
    return listShots(scene, {.file = file,
                             .looks = chosenAmong(scene.lookNames(), options.look, file, "looks"),
                             .views = chosenAmong(scene.viewNames(), options.view, file, "views"),
                             .assignments = options.scene.assignments,
                             .sequence = sequence,
                             .still = stillOptionsOf(options),
                             .dresses = options.dresses});
}

}  // namespace

void renderCommand(const RenderOptions& options, const SequenceOptions& sequence) {
    Assets assets;
    const std::unique_ptr<Session> session = openSession(options.device);
    const std::vector<Shot> shots =
        whileLoading(options.quiet, startTask([&] { return shotsOf(options, sequence, assets); }));
    printWarnings(assets.takeWarnings());
    for (size_t i = 0; i < shots.size(); ++i) {
        if (StopSignal::raised()) throw Stopped("stopped with {} of {} shots made", i, shots.size());
        RenderJob job(*session, shots[i].options, options.quiet);
        job.run(shots[i], !sequence.isSequence());
        std::vector<std::string> names;
        std::ranges::transform(shots[i].options.outputs, std::back_inserter(names), utf8);
        job.finish(fmt::format("{}", fmt::join(names, ", ")));
    }
}

void mergeCommand(const std::vector<std::string>& parts, const RenderOptions& options) {
    const std::vector<Path> outputs = pathsOf(options.outputs);
    Assets assets;
    const Denoiser denoiser =
        parseScene(R"({"version": 1, "sky": {"color": 0}})", ".", assets, options.scene.assignments).still.denoiser;
    Warnings warnings;
    const auto work = [&] { return merge(pathsOf(parts), outputs, denoiser, warnings); };
    // A farm's head node may have no OpenGL, and a mean of EXRs needs none.
    const bool needsContext = needsToneMapping(outputs) || denoiser != Denoiser::None;
    const std::unique_ptr<Session> session = needsContext ? openSession(options.device) : nullptr;
    const int samples =
        whileLoading(true, session ? session->start([&](Pipeline& /*pipeline*/) { return work(); }) : startTask(work));
    printWarnings(warnings);
    if (!options.quiet) fmt::print(stderr, "Merged {} spp: {}\n", samples, fmt::join(options.outputs, ", "));
}

}  // namespace lucida
