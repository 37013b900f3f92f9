#include "output/shots.h"

#include <set>
#include "io/scene/dressing.h"

namespace lucida {
namespace {

std::string asFileName(std::string_view name) {
    std::string safe(name);
    const auto isReserved = [](unsigned char c) {
        return c < ' ' || std::string_view("/\\:*?\"<>|#{}").find(static_cast<char>(c)) != std::string_view::npos;
    };
    std::ranges::replace_if(safe, isReserved, '_');
    // As a folder's name, this would be the parent, or the folder itself. Windows ignores spaces at the end.
    if (safe.find_first_not_of(". ") == std::string::npos) safe.assign(std::max<size_t>(safe.size(), 1), '_');
    return safe;
}

// The folders that a look's or a view's name makes up cannot be expected to exist.
Path namedFor(const Path& pattern, const ShotRequest& request, const std::string& look, const std::string& view) {
    std::string name = utf8(pattern);
    if (name.empty()) return {};
    if (!request.views.empty())
        name = withShotName(name, "view", view, request.namesEveryShot || request.views.size() > 1);
    if (!request.looks.empty())
        name = withShotName(name, "look", look, request.namesEveryShot || request.looks.size() > 1);
    Path path = pathFromUtf8(name);
    std::error_code ignored;  // checkWritable will say so
    if (path.parent_path() != pattern.parent_path()) std::filesystem::create_directories(path.parent_path(), ignored);
    return path;
}

Shot makeShot(SceneDraft draft, const ShotRequest& request, const std::string& look, const std::string& view) {
    const auto inFile = [&](const auto& work) { return request.file.empty() ? work() : within(request.file, work); };
    inFile([&] {
        if (!request.views.empty()) draft.apply(Edit::ofView(view));
        if (!request.looks.empty()) draft.apply(Edit::ofLook(look));
    });
    std::vector<std::string> early = request.assignments;
    if (request.dresses && draft.isBareModel())  // the studio's floor is not there yet
        std::erase_if(early, [](const std::string& assignment) { return assignment.starts_with("objects.1.catcher"); });
    applyAssignments(draft, early);

    StillOptions options = request.still;
    for (Path& output : options.outputs) output = namedFor(output, request, look, view);
    for (Path* file : {&options.checkpoint, &options.statistics}) *file = namedFor(*file, request, look, view);
    // Loading a model can take minutes, so the files are checked before it too.
    for (const Path& output : options.outputs) checkWritable(output);
    if (!request.file.empty()) finishScene(draft, request.file);
    if (request.dresses)
        dressBareModel(draft, request.assignments,
                       {request.sequence.turns || request.sequence.spins, request.sequence.animates});
    Shot shot{inFile([&] { return Sequence(std::move(draft), request.sequence); }), std::move(options)};
    if (!request.sequence.isSequence()) checkOutputs(shot.options.outputs, shot.sequence.scene(1).film.size());
    return shot;
}

}  // namespace

std::string withShotName(std::string output, std::string_view kind, std::string_view name, bool mustDiffer) {
    const std::string mark = fmt::format("{{{}}}", kind);
    if (mustDiffer && output.find(mark) == std::string::npos)
        output.insert(output.size() - extensionOf(pathFromUtf8(output)).size(), "-" + mark);
    for (size_t at = 0; (at = output.find(mark, at)) != std::string::npos;)
        output.replace(at, mark.size(), asFileName(name));
    return output;
}

std::vector<Shot> listShots(const SceneDraft& scene, const ShotRequest& request) {
    const std::vector<std::string> asItIs(1);
    std::vector<Shot> shots;
    std::set<Path> names;
    for (const std::string& view : request.views.empty() ? asItIs : request.views) {
        for (const std::string& look : request.looks.empty() ? asItIs : request.looks) {
            const Path& name = shots.emplace_back(makeShot(scene, request, look, view)).options.outputs[0];
            if (!names.insert(name).second) throw Error("{}: two shots would have this name", utf8(name));
        }
    }
    return shots;
}

Shot shotOf(Scene scene, StillOptions options, Assets& assets) {
    return {Sequence(SceneDraft(std::move(scene), assets), {}), std::move(options)};
}

}  // namespace lucida
