#pragma once

#include "core/input_limits.h"
#include "render/layer_kernels.h"

namespace lucida {

// One frame of a moving picture. Frames with different numbers take different samples, so that a History gains by each.
struct MovingFrame {
    static constexpr float leastShare = 1.0F / 16;  // the history fills no wider gaps than this leaves

    int number = 0;
    float share = 1;  // of the pixels that get a path

    bool operator==(const MovingFrame&) const = default;
};

// What is asked of a renderer besides the scene.
struct Request {
    // Changing any of these restarts accumulation.
    std::optional<Region> region;  // the part of the film to render; by default all of it
    int firstSample = 0;           // where to start in the sample sequence, so that machines can share one picture
    bool tracksNoise = false;      // keep the snapshots and the emission layer, which denoisers need
    bool splitsBounces = false;    // keep all the layers that paths write
    std::optional<MovingFrame> moving;
    int subdivision = 1;  // 2 gives the layers 2 x 2 subpixels for each pixel, and a pass samples them all
    int extraWalks = 0;   // that follow each sample of the cues, in pixels with fine detail
    // Changing these keeps the samples: the new layers are rendered until they have as many.
    int surfaceSamples = 0;   // the most samples that the albedo and the normals take
    bool identifies = false;  // render the first hits
    int rankSamples = 0;      // the most samples that the coverage of each object and material takes
    int cueSamples = 0;       // the most samples that the cues take
    bool picks = false;       // let `prepare` compile the kernel that `pick` needs
};

// Adds the albedo and the normals, with as many samples as files give them.
Request withSurfaceLayers(Request request);
// Adds what a denoiser needs.
Request withDenoising(Request request);

// Whether the renderer keeps the layers of LayerGroup::Matte.
bool needsMatte(const Scene& scene);

// Accumulates a picture of a scene in the current OpenGL context, one sample for each pixel in a pass. It decides when
// accumulation restarts and what is to be done next, and leaves the doing to its members.
class Renderer {
public:
    using Progress = RenderProgress;

    // Without a schedule it takes the one that is known for such a scene on the device, or else times both on its first
    // large picture. It then keeps that for later scenes.
    explicit Renderer(const gl::Device& device = gl::currentDevice(), std::optional<Schedule> schedule = std::nullopt);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    // The one place that restarts accumulation: it does so if the scene's tracedPart has changed, and returns whether
    // it did.
    bool update(const Scene& scene, Warnings& warnings, const Request& request = {});
    // For motion blur, between passes: the next samples show another moment of the scene, and join those that there
    // are.
    void pose(const Scene& scene, Warnings& warnings);
    // True if one of those two has thrown halfway. The renderer must then be discarded.
    bool isBroken() const { return isBroken_; }
    // Makes the next update restart, whatever its scene.
    void forget() { scene_.reset(); }
    void adoptTrees(const MeshLibrary& trees) { deviceScene_.adoptTrees(trees); }
    // Goes on from the layers and the progress of an earlier render of the same scene and request.
    void restore(const LayerPixels& saved, const Progress& progress, const GroupPixels& byGroup = {});

    // Compiles what the next samples need, which can take seconds. Everything that traces calls this by itself.
    bool isPrepared() const;
    void prepare();
    // What to compile in the background, so that the scene can gain the `likely` features without a wait. See Kernels.
    std::optional<KernelOrder> kernelsToCompile(const KernelOptions& likely) const;
    void adoptKernels(KernelSet kernels) { kernels_.adopt(std::move(kernels)); }

    // Works on the current pass for about `seconds` at most. Returns whether that finished it. A GPU that has the time
    // takes up to `mostPasses` in one job, and may still be at work on return.
    bool sample(double seconds, int mostPasses = 1);
    // Brings the other layers up to the light's samples, in the same way. Returns whether they are.
    bool catchUp(double seconds);
    // Waits for the device, so that the progress counts all that it has done.
    void settle() { jobs_.settle(); }
    // Samples a second under this schedule. The picture stays as it is.
    double measure(Schedule schedule, double seconds);
    // `position` runs from (0, 0) at the top left to (1, 1). Returns nothing for the sky. The ray goes through
    // the middle of a pixel of the film, or of a picture of the given size, which may be finer than a draft.
    std::optional<Pick> pick(vec2 position, std::optional<ivec2> size = std::nullopt);

    const Progress& progress() const { return jobs_.progress; }
    double passFraction() const { return integrator_.passFraction(); }
    bool isTrainingGuide() const { return integrator_.isTrainingGuide(); }
    double convergedShare() const { return integrator_.patches().finishedShare(); }
    // Every patch has reached `render.noise`, or there are as many samples as can be counted.
    bool isFinished() const { return integrator_.patches().count() == 0 || progress().samples == limits::samples; }
    const Layers& layers() const { return layers_; }
    const gl::Texture& accumulation() const { return layers_[Layer::Light]; }
    Image image() const { return accumulation().read<vec3>(); }
    Workload workload() const { return {device(), kernels_.features()}; }
    Schedule schedule() const { return schedule_.value_or(Schedule::Single); }
    int kernelsBuilt() const { return kernels_.built(); }
    const gl::Device& device() const { return kernels_.device(); }
    const DeviceScene& deviceScene() const { return deviceScene_; }

private:
    void restart(const Scene& scene, Warnings& warnings);
    bool isToChooseSchedule() const;
    std::set<Kernel> likelyKernels(const Features& features) const;
    void takeSnapshot(float samples);

    std::optional<Schedule> schedule_;
    std::string workloadLookedUp_;  // so that a restart need not ask the disk again for a schedule that is not there
    std::optional<Scene> scene_;
    Mix mix_;
    Request request_;
    bool isBroken_ = false;

    DeviceScene deviceScene_;
    Kernels kernels_;
    Layers layers_;
    Jobs jobs_;
    Integrator integrator_{deviceScene_, kernels_, layers_, jobs_};
    LayerKernels layerKernels_{integrator_, kernels_, layers_, jobs_};
    std::optional<gl::Program> snapshotKernel_;
};

}  // namespace lucida
