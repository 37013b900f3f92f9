#include "io/scene/scene_reader.h"

#include "core/text.h"
#include "io/scene/picture_notes.h"

namespace lucida {

SceneDraft openScene(const std::string& file, Assets& assets) {
    const Path path = std::filesystem::absolute(pathFromUtf8(file));
    const auto fromText = [&](std::string_view text) {
        return SceneDraft(parseJson(text, RepeatedKeys::Refuse), path.parent_path(), assets);
    };
    return within(file, [&] {
        if (file.starts_with(builtinPrefix)) return fromText(builtinSceneText(file));
        if (const std::optional<std::string> pictured = sceneInPicture(path)) return fromText(*pictured);
        if (isSceneFile(path)) return fromText(readFile(path, limits::sceneFileBytes));
        checkModelFile(path);
        return SceneDraft::ofBareModel(path, assets);
    });
}

void applyAssignments(SceneDraft& draft, const std::vector<std::string>& assignments) {
    for (const std::string& assignment : assignments)
        within("--set " + excerpt(assignment), [&] { draft.apply(Edit::parse(assignment)); });
}

const Scene& finishScene(SceneDraft& draft, const std::string& file) {
    if (!draft.isBareModel()) within(file, [&] { draft.scene(); });  // a model's errors name it already
    return draft.scene();
}

Scene loadScene(const std::string& file, const std::vector<std::string>& assignments, Assets& assets) {
    SceneDraft draft = openScene(file, assets);
    applyAssignments(draft, assignments);
    return finishScene(draft, file);
}

Scene parseScene(std::string_view text, const Path& folder, Assets& assets,
                 const std::vector<std::string>& assignments) {
    SceneDraft draft(parseJson(text, RepeatedKeys::Refuse), std::filesystem::absolute(folder), assets);
    applyAssignments(draft, assignments);
    return draft.scene();
}

}  // namespace lucida
