#include "viewer/loader.h"

#include <set>

namespace lucida {

Task<Loaded> startLoading(const std::string& name, std::function<Scene()> read, const Scene& shown) {
    std::set<std::shared_ptr<const Model>> sorted{nullptr};
    for (const Object& object : shown.objects) sorted.insert(object.model);
    return startTask([name, sorted = std::move(sorted), read = std::move(read)] {
        const Activity reading("Reading " + name);
        std::optional<ProgressStep> half(std::in_place, 0, 2);
        Loaded loaded{read()};
        Scene unsorted = loaded.scene;
        std::erase_if(unsorted.objects, [&](const Object& object) { return sorted.contains(object.model); });
        if (unsorted.objects.empty()) return loaded;
        half.emplace(1, 2);
        const Activity building("Sorting the triangles of " + name);
        const auto trees = std::make_shared<MeshLibrary>();
        trees->update(layOut(unsorted).placements);
        loaded.trees = trees;
        return loaded;
    });
}

}  // namespace lucida
