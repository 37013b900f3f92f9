#pragma once

#include "core/input_limits.h"
#include "render/device_scene.h"
#include "render/layers.h"
#include "render/meter.h"
#include "render/pace.h"
#include "render/patches.h"
#include "render/path_guide.h"
#include "render/photon_map.h"
#include "render/scheduler.h"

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
    bool picks = false;       // `prepare` covers `pick` too
};

// Whether the renderer keeps Layer::Backdrop and Layer::Matte.
bool needsMatte(const Scene& scene);

// What a point of the picture shows.
struct Pick {
    size_t owner = 0;        // as in Placement
    uint modelMaterial = 0;  // its place among the model's
    float depth = 0;         // along the view axis
    uint part = Model::noPart;
    vec3 normal{0};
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
        double preparingSeconds = 0;  // which are no part of `seconds`
    };

    // Without a schedule it takes the one that is known for the device, or else times both on its first large picture.
    explicit Renderer(gl::Device device = gl::currentDevice(), std::optional<Schedule> schedule = std::nullopt);

    // The one place that restarts accumulation: it does if the scene's tracedPart has changed, and returns whether
    // it did. After an error, discard the renderer.
    bool update(const Scene& scene, Warnings& warnings, const Request& request = {});
    // Between passes: the next samples are of another moment of the same scene, and join those that there are.
    void pose(const Scene& scene, Warnings& warnings);
    void forget() { scene_.reset(); }  // so that the next update restarts
    void learnFrom(const MeshLibrary& trees) { deviceScene_.learnFrom(trees); }
    // Goes on from the layers and the progress of an earlier render of the same scene and request.
    void restore(const LayerPixels& saved, const Progress& progress);

    // Compiles what the next samples need, which can take seconds. Sampling does so by itself; a caller with a window
    // to serve asks first, and has it done on another thread.
    bool isPrepared() const;
    void prepare();

    // Works on the current pass for about `seconds` at most. Returns whether that finished it. A GPU that has the time
    // takes up to `mostPasses` in one job, and may still be at work on return.
    bool sample(double seconds, int mostPasses = 1);
    // Waits for the device, so that the progress counts all that it has done.
    void settle();
    // Samples a second. The picture stays as it is.
    double measure(Schedule schedule, double seconds);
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
    Schedule schedule() const { return schedule_.value_or(Schedule::Single); }
    int kernelsBuilt() const { return kernels_.built(); }
    const gl::Device& device() const { return device_; }
    const DeviceScene& deviceScene() const { return deviceScene_; }

private:
    // A pass beside the path tracer, over the picture's rows. It fills two layers.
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
    Scheduler::Plan plan() const { return {schedule(), guide_.isActive()}; }
    Scheduler::Plan photonPlan() const { return {schedule(), false, true}; }
    bool isToChooseSchedule() const;
    void chooseSchedule();
    bool isWanted(const SidePass& pass) const;
    void warmUp(Scheduler::Plan plan);
    void dispatch(const std::function<void()>& work, const Meter::Reader& reader = {});
    Meter::Reader progressReader(double work = 0);  // with no work, the pace learns nothing
    bool advanceSidePasses(int samples, double seconds);
    void traceRows(const SidePass& pass, int first, int count);
    void describeJob(uint firstPatch, uint patches, uint passes);
    uint passesOfNextJob(double work, int mostPasses) const;
    bool tracePhotons(int sample, double seconds);
    int tracePatches(double seconds, int mostPasses);
    void finishInSteps(uint firstPatch, uint patches, uint passes);
    void endPasses(int count);
    void remember(float samples);  // the pixels that have so many

    gl::Device device_;
    std::optional<Schedule> schedule_;
    std::optional<Scene> scene_;
    Request request_;
    DeviceScene deviceScene_;
    PathGuide guide_;
    Kernels kernels_;
    Scheduler scheduler_{kernels_};
    std::optional<gl::Program> remember_;

    gpu::FrameBlock frame_{};
    gl::Buffer frameUniforms_;
    Layers layers_;
    std::array<SidePass, 3> sidePasses_{{{"kernels/identity.comp", Layer::Identity, Layer::Facing},
                                         {"kernels/surfaces.comp", Layer::Albedo, Layer::Normal},
                                         {"kernels/matte.comp", Layer::Backdrop, Layer::Matte}}};
    Patches patches_;
    uint nextPatch_ = 0;
    int passesSeen_ = 0;  // by the guide
    Meter meter_;
    Pace pace_;
    PhotonMap photons_{pace_};
    int restarts_ = 0;          // tells late figures of an earlier picture
    bool wasCutShort_ = false;  // the job that was read last
    double hostSeconds_ =
        0;  // neither is all: a GPU works on while the host draws, and idles while the host prepares a job
    double deviceSeconds_ = 0;
    Progress progress_;
};

}  // namespace lucida
