#include "cli/render_job.h"
#include "cli/report.h"

namespace lucida {
namespace {

Report timeSchedules(Renderer& renderer, const Scene& scene, const InfoOptions& options) {
    constexpr double seconds = 3;
    Warnings warnings;
    renderer.update(scene, warnings);
    printWarnings(warnings);
    // The passes that train the guide are slower than all the rest, and would give a false rate.
    while (renderer.isTrainingGuide() && !renderer.isFinished()) renderer.sample(seconds);

    const gl::Device& device = renderer.device();
    Report report = reportOf(device);
    report.update({{"scene", options.scene.file}, {"width", scene.film.width}, {"height", scene.film.height}});
    const auto rounded = [](double value) { return std::round(1000 * value) / 1000; };
    std::map<double, Schedule> byRate;
    for (const Schedule schedule : schedules) {
        const double rate = renderer.measure(schedule, seconds);
        byRate[rate] = schedule;
        report["schedules"][std::string(nameOf(schedule))] = {
            {"million_samples_a_second", rounded(rate / 1e6)},
            {"milliseconds_a_pass", rounded(1e3 * scene.film.width * scene.film.height / rate)}};
    }
    const Schedule fastest = byRate.rbegin()->second;
    report["fastest"] = nameOf(fastest);
    report["remembered"] = rememberSchedule(renderer.workload(), fastest);
    return report;
}

}  // namespace

void benchCommand(const InfoOptions& options) {
    const std::unique_ptr<Session> session = openSession(options.device);
    Assets assets;
    const Scene scene =
        whileLoading(true, startTask([&] { return loadScene(options.scene.file, options.scene.assignments, assets); }));
    printWarnings(assets.takeWarnings());
    printReport(whileLoading(true, session->start([&](Pipeline& pipeline) {
                    return timeSchedules(pipeline.renderer(), scene, options);
                })),
                options.json);
}

}  // namespace lucida
