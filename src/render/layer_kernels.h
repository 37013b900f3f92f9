#pragma once

#include "render/integrator.h"
#include "render/pick.h"

namespace lucida {

// Renders the groups of layers that have kernels of their own. They go row by row, and keep their own count of samples,
// so a group that is asked for late can catch up with the light without restarting it.
class LayerKernels {
public:
    // All of these must outlive it.
    LayerKernels(Integrator& integrator, Kernels& kernels, Layers& layers, Jobs& jobs)
        : integrator_(integrator), kernels_(kernels), layers_(layers), jobs_(jobs) {}

    // The group takes samples until it has this many. With `isOnCall` its kernel is compiled even if it takes none.
    void want(LayerGroup group, int mostSamples, bool isOnCall = false);
    // Each sample of the cues is followed by this many `extraWalks`, where they are needed: see kernels/cues.comp.
    void restart(int extraWalks);
    // Starts the layers again that hold light, after the mix has changed.
    void redoLight();
    // Goes on from the counts of samples in saved layers.
    void resume(const LayerPixels& saved);

    std::set<Kernel> wanted() const;
    bool isPrepared() const;
    void prepare();

    // Works for about `seconds`. Returns whether each group has `samples`, or all that it is to take.
    bool advance(Schedule schedule, int samples, double seconds);
    // Returns nothing for the sky.
    std::optional<Pick> pick(vec2 position, ivec2 filmSize);

private:
    struct Producer {
        std::string_view shader;
        LayerGroup group;
        int mostSamples = 0;
        bool isWanted = false;
        int sweepsPerSample = 1;
        int sweeps = 0;  // over all rows
        int nextRow = 0;
    };

    Producer& producerOf(LayerGroup group) { return *std::ranges::find(producers_, group, &Producer::group); }
    void dispatch(const Producer& producer, const gpu::FrameBlock& frame, int rows, const gl::Texture& target);
    void traceRows(const Producer& producer, int first, int count);

    Integrator& integrator_;
    Kernels& kernels_;
    Layers& layers_;
    Jobs& jobs_;
    std::array<Producer, 5> producers_{{{"kernels/identity.comp", LayerGroup::FirstHit},
                                        {"kernels/surfaces.comp", LayerGroup::Surface},
                                        {"kernels/ranks.comp", LayerGroup::Ranks},
                                        {"kernels/cues.comp", LayerGroup::Cue},
                                        {"kernels/matte.comp", LayerGroup::Matte}}};
};

}  // namespace lucida
