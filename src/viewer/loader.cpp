#include "viewer/loader.h"

namespace lucida {

Task<Loaded> startLoading(const std::string& name, std::function<Scene()> read) {
    return startTask([name, read = std::move(read)] {
        const Activity reading("Reading " + name);
        std::optional<ProgressStep> half(std::in_place, 0, 2);
        Loaded loaded{read()};
        if (std::ranges::none_of(loaded.scene.objects, [](const Object& each) { return each.model != nullptr; }))
            return loaded;
        half.emplace(1, 2);
        const Activity building("Sorting the triangles of " + name);
        const auto trees = std::make_shared<MeshLibrary>();
        trees->update(layOut(loaded.scene).placements);
        loaded.trees = trees;
        return loaded;
    });
}

}  // namespace lucida
