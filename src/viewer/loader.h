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

// Calls `read` on another thread, and builds the BVHs of the scene's meshes there too. `name` is for the status line.
Task<Loaded> startLoading(const std::string& name, std::function<Scene()> read);

}  // namespace lucida
