#include "viewer/shoots.h"

#include "core/text.h"
#include "io/scene/scene_writer.h"

namespace lucida {

Shoot stillShoot(const Scene& scene, const StillOptions& options) {
    return {{[=] { return Shot{scene, options}; }}, options.outputs};
}

Shoot shootOfAll(const Scene& scene, const StillOptions& options, Assets& assets) {
    struct Variation {
        std::string file;
        std::vector<Edit> edits;
    };
    std::vector<Variation> variations{{utf8(options.outputs[0])}};
    for (const auto& [kind, names] : {std::pair{"view", keysOf(scene.views)}, std::pair{"look", keysOf(scene.looks)}}) {
        if (names.empty()) continue;
        for (const Variation& base : std::exchange(variations, {})) {
            for (const std::string_view name : names) {
                variations.push_back({withShotName(base.file, kind, name, true), base.edits});
                variations.back().edits.push_back({{{kind}}, name});
            }
        }
    }
    Shoot shoot;
    for (const Variation& variation : variations) {
        Shot shot{edited(scene, variation.edits, assets), options};
        shot.options.outputs = {shoot.files.emplace_back(pathFromUtf8(variation.file))};
        if (std::ranges::count(shoot.files, shoot.files.back()) > 1)
            throw Error("{}: two shots would have this name", variation.file);
        shoot.shots.emplace_back([=] { return shot; });
    }
    checkOutputs(shoot.files, scene.film.size());
    return shoot;
}

Shoot filmShoot(const Scene& scene, const StillOptions& options, const SequenceOptions& motion, Assets& assets) {
    const auto source = std::make_shared<Sequence>(SceneDraft(scene, assets), motion);
    const Sequence& sequence = *source;
    Shoot shoot{.files = options.outputs,
                .movie = Movie(options.outputs[0], sequence.scene(1), sequence.plan(options), motion.framesPerSecond),
                .frames = sequence.count()};
    for (int frame = 1; frame <= shoot.frames; ++frame) {
        const StillOptions own{
            .outputs = {shoot.movie->framePath(frame)}, .samples = options.samples, .shutter = sequence.shutter(frame)};
        if (!isWholePicture(own.outputs[0])) shoot.shots.emplace_back([=] { return Shot{source->scene(frame), own}; });
    }
    return shoot;
}

}  // namespace lucida
