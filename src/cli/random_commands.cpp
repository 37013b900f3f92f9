#include <numeric>

#include "cli/render_job.h"
#include "generate/random_scene.h"
#include "io/scene/scene_reader.h"
#include "io/scene/scene_writer.h"
#include "output/checkpoint.h"
#include "output/contact_sheet.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;

Scene randomSceneWith(uint seed, const std::vector<std::string>& assignments, Assets& assets) {
    SceneDraft draft(randomScene(seed), assets);
    applyAssignments(draft, assignments);
    Scene scene = draft.scene();
    printWarnings(assets.takeWarnings());
    return scene;
}

Path fileOf(const BatchOptions& options, uint seed, std::string_view extension) {
    return pathFromUtf8(options.folder) / fmt::format("scene-{:04}{}", seed, extension);
}

std::vector<Path> picturesOf(const BatchOptions& options, uint seed) {
    if (options.render.hasLayers) return {fileOf(options, seed, ".exr"), fileOf(options, seed, ".png")};
    return {fileOf(options, seed, ".png")};
}

// A scene that is there already may have been edited, so it is kept.
Scene prepareScene(const BatchOptions& options, uint seed, Assets& assets) {
    const Path path = fileOf(options, seed, ".json");
    const std::vector<std::string>& assignments = options.render.scene.assignments;
    const bool isThere = fs::exists(path);
    Scene scene = isThere ? loadScene(utf8(path), assignments, assets) : randomSceneWith(seed, assignments, assets);
    scene.still.samples = options.render.samples.value_or(scene.still.samples);
    if (!isThere) saveScene(scene, path);
    return scene;
}

void saveContactSheet(const BatchOptions& options, const std::vector<uint>& seeds, Assets& assets) {
    const ivec2 size = loadScene(utf8(fileOf(options, seeds[0], ".json")), {}, assets).film.size();
    ContactSheet sheet(static_cast<int>(seeds.size()), size);
    for (size_t i = 0; i < seeds.size(); ++i)
        sheet.place(static_cast<int>(i), fileOf(options, seeds[i], ".png"), std::to_string(seeds[i]));
    sheet.save(pathFromUtf8(options.folder) / "contact-sheet.jpg");
}

}  // namespace

void randomCommand(std::uint32_t seed, const std::vector<std::string>& assignments, const std::string& output) {
    Assets assets;
    saveScene(randomSceneWith(seed, assignments, assets), pathFromUtf8(output));
}

void batchCommand(const BatchOptions& options) {
    if (std::error_code error; !fs::create_directories(pathFromUtf8(options.folder), error) && error)
        throw Error("{}: cannot be made: {}", options.folder, error.message());
    std::vector<uint> seeds(options.count);
    std::iota(seeds.begin(), seeds.end(), options.seed);
    std::vector<uint> missing = seeds;
    std::erase_if(missing, [&](uint seed) {
        return fs::exists(fileOf(options, seed, ".json")) &&
               std::ranges::all_of(picturesOf(options, seed), isWholePicture);
    });

    Assets assets;
    const std::unique_ptr<Session> session = openSession(options.render.device);
    const StillOptions common = stillOptionsOf(options.render);
    RenderJob job(*session, common, options.render.quiet, static_cast<int>(missing.size()));
    const auto render = [&](uint seed) {
        StillOptions own = common;
        own.outputs = picturesOf(options, seed);
        if (!own.checkpoint.empty()) own.checkpoint += fmt::format(".scene{}", seed);
        if (StopSignal::raised() || !job.run(shotOf(prepareScene(options, seed, assets), own, assets), false))
            return false;
        if (!own.checkpoint.empty()) removeCheckpoints(own.checkpoint);
        return true;
    };
    if (std::ranges::all_of(missing, render)) saveContactSheet(options, seeds, assets);
    job.finish(missing == seeds
                   ? options.folder
                   : fmt::format("{}, which had {} already", options.folder, seeds.size() - missing.size()));
}

}  // namespace lucida
