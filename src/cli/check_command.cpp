#include <numeric>

#include "cli/commands.h"
#include "cli/render_job.h"
#include "cli/report.h"
#include "core/embedded.h"
#include "io/scene/scene_draft.h"

namespace lucida {
namespace {

struct KnownScene {
    std::string name;
    Scene scene;
    double answer = 0;
};

std::vector<KnownScene> knownScenes() {
    const Json all = parseJson(embeddedAssets().at("checks.json"), RepeatedKeys::Refuse);
    Assets assets;
    std::vector<KnownScene> scenes;
    for (const auto& entry : all.items()) {
        Json keys = entry.value()["scene"];
        keys["version"] = sceneVersion;
        keys["camera"] = {{"position", {0, 0, 5}}, {"target", {0, 0, 0}}, {"fov", 22}, {"projection", "orthographic"}};
        keys["film"] = {{"width", 64}, {"height", 64}};
        scenes.push_back({entry.key(), SceneDraft(keys, {}, assets).scene(), entry.value()["answer"]});
    }
    return scenes;
}

Report checkScene(Renderer& renderer, const KnownScene& known) {
    constexpr int samples = 32;
    constexpr double tolerance = 0.02;
    Warnings warnings;
    renderer.update(known.scene, warnings);
    while (renderer.progress().samples < samples) renderer.sample(1, samples - renderer.progress().samples);
    renderer.settle();
    const Image image = renderer.image();
    const double mean =
        std::reduce(image.pixels.begin(), image.pixels.end(), vec3(0)).g / static_cast<double>(image.pixels.size());
    const bool isRight = std::abs(mean / known.answer - 1) < tolerance && renderer.progress().discarded == 0;

    Scene large = known.scene;
    large.film.width = large.film.height = 1024;  // A small picture does not fill a GPU.
    renderer.update(large, warnings);
    const double rate = renderer.measure(renderer.schedule(), 0.2);
    return fmt::format("{}: {:.3f} for {}, at {:.3g} million samples a second", isRight ? "right" : "WRONG", mean,
                       known.answer, rate / 1e6);
}

Report checkDevice(const std::vector<KnownScene>& scenes) {
    const gl::Device& device = gl::currentDevice();
    Report report = reportOf(device);
    report["passed"] = true;
    for (const Schedule schedule : schedules) {
        Renderer renderer(device, schedule);
        Warnings warnings;
        // Having seen every scene, it compiles its kernels once for all.
        for (const KnownScene& known : scenes) renderer.update(known.scene, warnings);
        Report& results = report[std::string(nameOf(schedule))];
        for (const KnownScene& known : scenes) results[known.name] = checkScene(renderer, known);
        const bool areRight = std::ranges::all_of(
            results, [](const Report& each) { return each.get<std::string>().starts_with("right"); });
        if (!areRight) report["passed"] = false;
    }
    return report;
}

}  // namespace

void checkCommand(const InfoOptions& options) {
    const std::unique_ptr<Session> session = openSession(options.device);
    const std::vector<KnownScene> scenes = knownScenes();
    const Report report =
        whileLoading(true, session->start([&](Pipeline& /*pipeline*/) { return checkDevice(scenes); }));
    printReport(report, options.json);
    if (report["passed"] == false) throw Error("this device renders some scenes wrongly; please send the report in");
}

}  // namespace lucida
