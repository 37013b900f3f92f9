#include <set>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "core/text.h"
#include "io/scene/scene_reader.h"
#include "output/picture_files.h"

namespace lucida {
namespace {

// For each of the shots, one for each name.
template <class Map>
std::vector<RenderOptions> multiplied(const std::vector<RenderOptions>& shots, const std::string& kind,
                                      const std::string& wanted, const Map& known) {
    if (wanted.empty()) return shots;
    const bool isAll = wanted == "all" && !known.contains(wanted);
    const std::vector<std::string_view> names = isAll ? keysOf(known) : std::vector<std::string_view>{wanted};
    if (names.empty()) throw Error("{}: it has no {}s", shots[0].scene.file, kind);
    std::vector<RenderOptions> all;
    for (const RenderOptions& shot : shots) {
        for (const std::string_view name : names) {
            RenderOptions& each = all.emplace_back(shot);
            each.scene.assignments.insert(each.scene.assignments.begin(), fmt::format("{}={}", kind, name));
            for (std::string& output : each.outputs) output = withShotName(output, kind, name, names.size() > 1);
            for (std::string* file : {&each.checkpoint, &each.statsFile}) {
                if (!file->empty()) *file = withShotName(*file, kind, name, names.size() > 1);
            }
        }
    }
    return all;
}

}  // namespace

void forEachShot(const RenderOptions& options, const std::function<void(const RenderOptions&)>& render) {
    std::vector<RenderOptions> shots{options};
    Assets assets;
    const Scene scene =
        options.look == "all" || options.view == "all" ? loadScene(options.scene.file, {}, assets) : Scene();
    shots = multiplied(multiplied(shots, "view", options.view, scene.views), "look", options.look, scene.looks);
    // A mistake in the last look should not take a night to find.
    std::set<std::string> outputs;
    for (size_t i = 0; i < shots.size() && shots.size() > 1; ++i) {
        loadScene(options.scene.file, shots[i].scene.assignments, assets);
        if (!outputs.insert(shots[i].outputs[0]).second)
            throw Error("{}: two shots would have this name", shots[i].outputs[0]);
    }
    for (size_t i = 0; i < shots.size(); ++i) {
        if (StopSignal::raised()) throw Stopped("stopped with {} of {} shots made", i, shots.size());
        render(shots[i]);
    }
}

}  // namespace lucida
