#pragma once

#include <atomic>
#include <functional>
#include <future>

#include "core/stopwatch.h"
#include "io/scene/assets.h"
#include "pack/mesh.h"

namespace lucida {

// Reads a scene and builds its meshes' trees on another thread, one scene at a time.
class Loader {
public:
    struct Loaded {
        Scene scene;
        std::shared_ptr<const MeshLibrary> trees;
        Warnings warnings;
    };

    void start(std::string name, std::shared_ptr<Assets> assets, std::function<Scene(Assets&)> read);
    bool isBusy() const { return result_.valid(); }
    bool isReady() const;
    // Waits for the result, or throws the error.
    Loaded take() { return result_.get(); }

    std::string activity() const;
    float fraction() const { return fraction_; }

private:
    std::string name_;
    std::atomic<float> fraction_ = 0;
    std::future<Loaded> result_;
};

}  // namespace lucida
