#include "cli/render_job.h"

#include <nlohmann/json.hpp>

namespace lucida {
namespace {

const Stopwatch sinceLaunch;

}  // namespace

std::vector<Path> pathsOf(const std::vector<std::string>& names) {
    std::vector<Path> paths(names.size());
    std::ranges::transform(names, paths.begin(), pathFromUtf8);
    return paths;
}

StillOptions stillOptionsOf(const RenderOptions& options) {
    return {.outputs = pathsOf(options.outputs),
            .samples = options.samples,
            .seconds = options.seconds,
            .firstSample = options.firstSample,
            .hasLayers = options.hasLayers,
            .statistics = pathFromUtf8(options.statsFile),
            .checkpoint = pathFromUtf8(options.checkpoint),
            .checkpointSeconds = options.checkpointSeconds,
            .mostPixels = options.tilePixels,
            .live = options.isLive ? std::optional(MovingFrame{.share = options.liveShare}) : std::nullopt,
            .steadies = options.steadies};
}

std::unique_ptr<Session> openSession(std::optional<int> device) {
    Warnings warnings;
    auto session = std::make_unique<Session>(device, warnings);
    printWarnings(warnings);
    return session;
}

RenderJob::RenderJob(Session& session, const StillOptions& files, bool quiet, int shots)
    : session_(session), statisticsFile_(files.statistics), quiet_(quiet), shots_(shots) {
    if (!files.checkpoint.empty()) lock_.emplace(files.checkpoint);
    if (!statisticsFile_.empty()) checkWritable(statisticsFile_);
}

bool RenderJob::run(Shot shot, bool savesUnfinished) {
    const Path checkpoint = shot.options.checkpoint;
    Warnings warnings;
    // The runner belongs to the session from its birth, also if a signal comes before it has been taken.
    Session::Owned<ShotRunner> runner;
    ShotRunner::Progress progress;
    try {
        progress = whileLoading(true, session_.start([&](Pipeline& pipeline) {
            runner = session_.own(std::make_unique<ShotRunner>(pipeline, std::move(shot), warnings));
            return runner->progress();
        }));
    } catch (const Stopped&) {
        return false;
    }
    printWarnings(std::exchange(warnings, {}));
    if (!quiet_ && progress.total.samples > 0)
        fmt::print(stderr, "Going on from {} spp in {}\n", progress.total.samples, utf8(checkpoint));
    const double startedAt = sinceLaunch.seconds();
    if (!bar_) bar_.emplace(quiet_);

    for (bool hasEnded = false; !hasEnded;) {
        Task<bool> step = session_.start([&](Pipeline& /*pipeline*/) {
            if (StopSignal::raised()) runner->stop(savesUnfinished);
            const bool isLast = runner->advance(0.25);
            progress = runner->progress();
            return isLast;
        });
        step.wait();
        printWarnings(std::exchange(warnings, {}));
        hasEnded = step.take();
        if (progress.made > 0 && !startupSeconds_) startupSeconds_ = startedAt + progress.total.preparingSeconds;
        const int pictures = std::max(shots_, progress.pictures);
        const std::string place =
            pictures > 1 ? fmt::format("{} of {}, ", shotsRun_ + progress.made + 1, pictures) : "";
        if (!hasEnded)
            bar_->show((shotsRun_ + progress.fraction) / shots_,
                       fmt::format("{}{} spp", place, progress.total.samples));
    }
    ++shotsRun_;
    done_ = {done_.pictures + progress.pictures, done_.made + progress.made, 0, progress.total.after(done_.total),
             progress.size};
    return progress.made == progress.pictures;
}

std::string RenderJob::statistics() {
    nlohmann::json figures = {{"width", done_.size.x},
                              {"height", done_.size.y},
                              {"pictures", done_.made},
                              {"spp", done_.total.samples},
                              {"startup_seconds", startupSeconds_.value_or(0)},
                              {"render_seconds", done_.total.seconds},
                              {"rays", done_.total.rays},
                              {"discarded_samples", done_.total.discarded}};
    session_.run([&](Pipeline& pipeline) {
        figures["device"] = pipeline.renderer().device().name;
        figures["schedule"] = nameOf(pipeline.renderer().schedule());
        figures["mesh_uploads"] = pipeline.renderer().deviceScene().rebuilds().meshes;
    });
    return figures.dump(2) + "\n";
}

void RenderJob::finish(std::string_view product) {
    bar_.reset();
    if (!statisticsFile_.empty()) writeFile(statisticsFile_, statistics());
    const int pictures = done_.pictures + shots_ - shotsRun_;
    if (done_.made < pictures) throw Stopped("stopped with {} of {} pictures made: {}", done_.made, pictures, product);
    if (quiet_) return;
    const std::string amount =
        pictures == 1 ? fmt::format("{} spp", done_.total.samples) : fmt::format("{} pictures", done_.made);
    fmt::print(stderr, "{} {} in {:.1f} s on {}: {}\n", StopSignal::raised() ? "Stopped at" : "Rendered", amount,
               done_.total.seconds, session_.run([](Pipeline& pipeline) { return pipeline.renderer().device().name; }),
               product);
}

}  // namespace lucida
