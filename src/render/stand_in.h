#pragma once

#include "render/device_scene.h"
#include "render/kernels.h"
#include "render/pick.h"

namespace lucida {

// A quick picture of a scene, to be shown while the path tracer's kernels compile: one ray for each pixel, shaded with
// the base colour under the sky's light. It has its own copy of the scene, since it runs in another context.
class StandIn {
public:
    explicit StandIn(const gl::Device& device = gl::currentDevice()) : deviceScene_(device), kernels_(device) {}

    void adoptTrees(const MeshLibrary& trees) { deviceScene_.adoptTrees(trees); }
    // Returns the light, with alpha as a Darkroom gives it, and the first hits.
    const Layers& render(const Scene& scene);
    // As Renderer::pick.
    std::optional<Pick> pick(const Scene& scene, vec2 position);

private:
    void update(const Scene& scene);
    void trace(const Scene& scene, const gpu::FrameBlock& frame, const Layers& target);

    DeviceScene deviceScene_;
    Kernels kernels_;
    Layers layers_;
    gl::Buffer frameUniforms_;
    std::shared_ptr<const Image> sky_;
    glm::mat4x3 skyLight_{vec3(0), vec3(0), vec3(0), vec3(1)};  // the gradient along each axis, and the mean
};

}  // namespace lucida
