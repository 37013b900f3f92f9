#include "cli/render_job.h"

#include <nlohmann/json.hpp>

#include "output/checkpoint.h"

namespace lucida {
namespace {

const Stopwatch sinceLaunch;

}  // namespace

std::vector<Path> pathsOf(const std::vector<std::string>& names) {
    std::vector<Path> paths(names.size());
    std::ranges::transform(names, paths.begin(), pathFromUtf8);
    return paths;
}

RenderJob::RenderJob(const RenderOptions& options, int pictures, WhenStopped whenStopped)
    : options_(options), pictures_(pictures), whenStopped_(whenStopped), context_(options.device) {
    printWarnings(context_.warnings());
    if (!options.checkpoint.empty()) lock_.emplace(pathFromUtf8(options.checkpoint));
    if (!options.statsFile.empty()) checkWritable(pathFromUtf8(options.statsFile));
}

StillOptions RenderJob::stillOptions(const std::vector<Path>& outputs, const std::string& checkpointSuffix,
                                     const Shutter& shutter) const {
    return {.outputs = outputs,
            .samples = options_.samples,
            .seconds = options_.seconds,
            .firstSample = options_.firstSample,
            .hasLayers = options_.hasLayers,
            .checkpoint = options_.checkpoint.empty() ? Path() : pathFromUtf8(options_.checkpoint + checkpointSuffix),
            .checkpointSeconds = options_.checkpointSeconds,
            .mostPixels = options_.tilePixels,
            .shutter = shutter};
}

bool RenderJob::shoot(const Scene& scene, const std::vector<Path>& outputs, const std::string& checkpointSuffix,
                      const Shutter& shutter) {
    if (StopSignal::raised()) return false;
    Warnings warnings;
    Still still(renderer_, darkroom_, scene, stillOptions(outputs, checkpointSuffix, shutter), warnings);
    printWarnings(std::exchange(warnings, {}));
    if (!options_.quiet && still.progress().samples > 0)
        fmt::print(stderr, "Going on from {} spp in {}\n", still.progress().samples,
                   options_.checkpoint + checkpointSuffix);
    if (!bar_) {
        startupSeconds_ = sinceLaunch.seconds();
        bar_.emplace(options_.quiet);
    }
    work(still, warnings);
    if (shot_ == 0) startupSeconds_ += still.progress().preparingSeconds;
    printWarnings(warnings);

    const Renderer::Progress progress = still.progress();
    total_ = {progress.samples, total_.seconds + progress.seconds, total_.rays + progress.rays,
              total_.discarded + progress.discarded};
    size_ = scene.film.size();
    if (StopSignal::raised() && (whenStopped_ == WhenStopped::Save || !still.isWritten())) return false;
    ++shot_;
    return true;
}

void RenderJob::work(Still& still, Warnings& warnings) {
    while (!still.advance(0.25)) {
        printWarnings(std::exchange(warnings, {}));
        if (StopSignal::raised() && whenStopped_ == WhenStopped::Drop) return still.suspend();
        if (StopSignal::raised()) still.stop();
        const std::string place = pictures_ > 1 ? fmt::format("{} of {}, ", shot_ + 1, pictures_) : "";
        bar_->show((shot_ + still.fraction()) / pictures_, fmt::format("{}{} spp", place, still.progress().samples));
    }
}

void RenderJob::removeCheckpoint(const std::string& suffix) const {
    if (!options_.checkpoint.empty()) removeCheckpoints(pathFromUtf8(options_.checkpoint + suffix));
}

std::string RenderJob::stats() const {
    const nlohmann::json stats = {
        {"device", renderer_.device().name},
        {"schedule", nameOf(renderer_.schedule())},
        {"width", size_.x},
        {"height", size_.y},
        {"pictures", shot_},
        {"spp", total_.samples},
        {"startup_seconds", startupSeconds_},
        {"render_seconds", total_.seconds},
        {"rays", total_.rays},
        {"discarded_samples", total_.discarded},
        {"mesh_uploads", renderer_.deviceScene().rebuilds().meshes},
    };
    return stats.dump(2) + "\n";
}

void RenderJob::finish(std::string_view product) {
    bar_.reset();
    if (!options_.statsFile.empty()) writeFile(pathFromUtf8(options_.statsFile), stats());
    if (whenStopped_ == WhenStopped::Drop && !isComplete())
        throw Stopped("stopped with {} of {} pictures made: {}", shot_, pictures_, product);
    if (options_.quiet) return;
    const std::string amount =
        pictures_ == 1 ? fmt::format("{} spp", total_.samples) : fmt::format("{} pictures", shot_);
    fmt::print(stderr, "{} {} in {:.1f} s on {}: {}\n", StopSignal::raised() ? "Stopped at" : "Rendered", amount,
               total_.seconds, renderer_.device().name, product);
}

}  // namespace lucida
