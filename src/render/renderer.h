#pragma once

#include "core/input_limits.h"
#include "render/device_scene.h"
#include "render/kernels.h"
#include "render/layers.h"
#include "render/patches.h"
#include "render/path_guide.h"

namespace lucida {

// What is asked of a renderer besides the scene.
struct Request {
    // A change of these restarts accumulation.
    std::optional<Region> region;  // of the film; by default all of it
    int firstSample = 0;           // of the sequence, so that parts of one picture can be rendered apart
    bool tracksNoise = false;      // Layer::Older and Layer::Emission
    bool splitsBounces = false;    // Layer::Emission and those after it
    // These catch up.
    int surfaceSamples = 0;   // the most that Layer::Albedo and Layer::Normal take
    bool identifies = false;  // Layer::Identity
};

// Whether the renderer keeps Layer::Backdrop and Layer::Matte.
bool needsMatte(const Scene& scene);

// What a point of the picture shows.
struct Pick {
    size_t owner = 0;        // as in Placement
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
        std::uint64_t resumed = 0;    // patches that the driver cut short and that were finished in steps
    };

    explicit Renderer(gl::Device device = gl::currentDevice());

    // The one place that restarts accumulation: it does if the scene's tracedPart has changed, and returns whether
    // it did. After an error, discard the renderer.
    bool update(const Scene& scene, Warnings& warnings, const Request& request = {});
    void forget() { scene_.reset(); }  // so that the next update restarts
    void learnFrom(const MeshLibrary& trees) { deviceScene_.learnFrom(trees); }
    // Goes on from the layers and the progress of an earlier render of the same scene and request.
    void restore(const LayerPixels& saved, const Progress& progress);

    // Works on the current pass for about `seconds` at most. Returns whether that finished it.
    bool sample(double seconds);
    // Brings the other layers up to the light's samples, in the same way. Returns whether they are.
    bool catchUp(double seconds);

    // `position` runs from (0, 0) at the top left to (1, 1). Returns nothing for the sky.
    std::optional<Pick> pick(vec2 position);

    const Progress& progress() const { return progress_; }
    double passFraction() const { return static_cast<double>(nextPatch_) / std::max(patches_.count(), 1U); }
    double convergedShare() const { return patches_.finishedShare(); }
    // Every patch has reached `render.noise`, or there are as many samples as can be counted.
    bool isFinished() const { return patches_.count() == 0 || progress_.samples == limits::samples; }
    const Layers& layers() const { return layers_; }
    const gl::Texture& accumulation() const { return layers_[Layer::Light]; }
    Image image() const { return accumulation().read<vec3>(); }
    const gl::Device& device() const { return device_; }
    const DeviceScene& deviceScene() const { return deviceScene_; }

private:
    // A pass beside the path tracer, over the picture's rows. It fills one layer, or two that follow each other.
    struct SidePass {
        std::string_view shader;
        Layer first;
        Layer last;
        int mostSamples = 0;
        int samples = 0;
        int nextRow = 0;
    };
    enum { Identity, Surfaces, Matte };

    void restart(const Scene& scene, Warnings& warnings);
    void prepareKernels();
    void bindBounceLayers() const;
    gpu::Counters dispatch(const gl::Program& kernel, uint first, uvec2 groups);
    double affordablePatches(double seconds) const;
    bool advanceSidePasses(int samples, double seconds);
    void traceRows(const SidePass& pass, int first, int count);
    bool tracePatches(double seconds);
    void finishInSteps(uint firstPatch, uint count);
    void endPass();
    void remember(float samples);  // the pixels that have so many

    gl::Device device_;
    std::optional<Scene> scene_;
    Request request_;
    DeviceScene deviceScene_;
    PathGuide guide_;
    Kernels kernels_;
    std::optional<gl::Program> remember_;

    gpu::FrameBlock frame_{};
    gl::Buffer frameUniforms_;
    gl::Buffer counters_;
    Layers layers_;
    std::array<SidePass, 3> sidePasses_{{{"passes/identity.comp", Layer::Identity, Layer::Identity},
                                         {"passes/surfaces.comp", Layer::Albedo, Layer::Normal},
                                         {"passes/matte.comp", Layer::Backdrop, Layer::Matte}}};
    Patches patches_;
    uint nextPatch_ = 0;
    int passesSeen_ = 0;              // by the guide
    double secondsPerPatch_ = 0.002;  // a guess that errs on the safe side until it has been measured
    Progress progress_;
};

}  // namespace lucida
