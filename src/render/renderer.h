#pragma once

#include "core/input_limits.h"
#include "gl/program.h"
#include "render/device_scene.h"
#include "render/path_guide.h"
#include "render/tiles.h"

namespace lucida {

// What a point of the picture shows.
struct Pick {
    size_t object = 0;       // past the last for the bulb of a light
    uint modelMaterial = 0;  // its place among the model's
    float depth = 0;         // along the view axis
};

// Accumulates a picture of a scene in the current OpenGL context, one sample for each pixel in a pass.
class Renderer {
public:
    // Since accumulation last started.
    struct Progress {
        int samples = 0;  // finished passes
        double seconds = 0;
        std::uint64_t rays = 0;
        std::uint64_t discarded = 0;  // samples that were not finite, or that the driver cut short
        std::uint64_t resumed = 0;    // tiles that the driver cut short and that were finished in steps
    };

    // Samples are numbered from `firstSample`, so that parts of one picture can be rendered apart.
    explicit Renderer(gl::Device device = gl::currentDevice(), int firstSample = 0);

    // The one place that restarts accumulation: it does if anything but the display settings differs from the
    // last scene, and returns whether it did. A kernel's features are only ever added to, so that dragging a
    // parameter through zero compiles once. After an error, discard the renderer.
    bool update(const Scene& scene, Warnings& warnings);

    // Works on the current pass for about `seconds` at most. Returns whether that finished it.
    bool sample(double seconds);

    // `position` runs from (0, 0) at the top left to (1, 1). Returns nothing for the sky.
    std::optional<Pick> pick(vec2 position);

    const Progress& progress() const { return progress_; }
    double passFraction() const { return static_cast<double>(nextTile_) / std::max(tiles_.count(), 1U); }
    double convergedShare() const { return tiles_.finishedShare(); }
    // Every tile has reached `render.noise`, or there are as many samples as can be counted.
    bool isFinished() const { return tiles_.count() == 0 || progress_.samples == limits::samples; }
    // Mean radiance, row 0 at the top, with each pixel's number of samples in alpha.
    const gl::Texture& accumulation() const { return accumulation_; }
    Image image() const { return accumulation_.read<vec3>(); }
    const gl::Device& device() const { return device_; }
    const DeviceScene& deviceScene() const { return deviceScene_; }

private:
    void resize(ivec2 size);
    void restart();
    void specialise();
    void bind();
    void endPass();
    gpu::Counters dispatch(const gl::Program& kernel, uint firstTile, uint groups);
    void finishInSteps(uint firstTile, uint count);

    gl::Device device_;
    int firstSample_;
    std::optional<Scene> scene_;
    DeviceScene deviceScene_;
    PathGuide guide_;
    KernelOptions options_;
    std::string prologue_;
    std::optional<gl::Program> trace_;
    std::optional<gl::Program> guidedTrace_;
    std::optional<gl::Program> resume_;
    std::optional<gl::Program> pick_;

    gpu::FrameBlock frame_{};
    gl::Texture accumulation_{GL_RGBA32F, 1, 1};
    gl::Buffer frameUniforms_;
    gl::Buffer counters_;
    Tiles tiles_;
    uint nextTile_ = 0;
    double secondsPerTile_ = 0.002;  // a guess that errs on the safe side until it has been measured
    Progress progress_;
};

}  // namespace lucida
