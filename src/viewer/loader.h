#pragma once

#include <functional>

#include "core/task.h"
#include "io/scene/assets.h"
#include "pack/mesh.h"

namespace lucida {

struct Loaded {
    Scene scene;
    std::shared_ptr<const MeshLibrary> trees;
};

// Calls `read` on another thread, and builds the BVHs there too, for the models that are not in the scene which is
// `shown` already. `name` is for the status line.
Task<Loaded> startLoading(const std::string& name, std::function<Scene()> read, const Scene& shown = {});

}  // namespace lucida
