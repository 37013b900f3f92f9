#include "render/layer_kernels.h"

#include "core/stopwatch.h"

namespace lucida {

void LayerKernels::want(LayerGroup group, int mostSamples, bool isOnCall) {
    Producer& producer = producerOf(group);
    producer.mostSamples = mostSamples;
    producer.isWanted = mostSamples > 0 || isOnCall;
    if (producer.isWanted) layers_.keep(group, slicesIn(group));
}

void LayerKernels::restart(int extraWalks) {
    for (Producer& producer : producers_) producer.sweeps = producer.nextRow = 0;
    producerOf(LayerGroup::Cue).sweepsPerSample = 1 + extraWalks;
}

void LayerKernels::redoLight() {
    for (const Layer layer : allLayers) {
        const LayerGroup group = rowOf(layer).group;
        if ((group != LayerGroup::Matte && group != LayerGroup::Cue) || !layers_.has(layer)) continue;
        if (rowOf(layer).countsSamples) layers_.need(layer).fill(vec4(0));
        producerOf(group).sweeps = producerOf(group).nextRow = 0;
    }
}

// Of the layers of a group that count, the last one counts its sweeps.
void LayerKernels::resume(const LayerPixels& saved) {
    for (const auto& [layer, pixels] : saved) {
        const auto producer = std::ranges::find(producers_, rowOf(layer).group, &Producer::group);
        if (producer != producers_.end() && rowOf(layer).countsSamples)
            producer->sweeps = static_cast<int>(std::ranges::min(pixels.pixels, {}, &vec4::a).a);
    }
}

std::set<Kernel> LayerKernels::wanted() const {
    std::set<Kernel> kernels;
    for (const Producer& producer : producers_) {
        if (producer.isWanted) kernels.insert({producer.shader});
    }
    return kernels;
}

bool LayerKernels::isPrepared() const {
    return std::ranges::all_of(wanted(), [&](const Kernel& kernel) { return kernels_.isWarm(kernel); });
}

// A driver may compile only at first use, so each new kernel is dispatched on a row below the picture.
void LayerKernels::prepare() {
    for (const Producer& producer : producers_) {
        if (producer.isWanted && !kernels_.isWarm({producer.shader})) traceRows(producer, layers_.size().y, 1);
    }
}

bool LayerKernels::advance(Schedule schedule, int samples, double seconds) {
    constexpr int rowsAtOnce = 8;  // the most that a work group covers
    const Stopwatch total;
    const ivec2 size = layers_.size();
    bool isFirstJob = true;
    for (Producer& producer : producers_) {
        while (producer.sweeps / producer.sweepsPerSample < std::min(samples, producer.mostSamples)) {
            if (!std::exchange(isFirstJob, false) && total.seconds() >= seconds) return false;
            // Caustics on a shadow catcher come from the photons of the same pass.
            if (producer.group == LayerGroup::Matte &&
                !integrator_.tracePhotons(schedule, producer.sweeps, seconds - total.seconds()))
                continue;
            const double rows = jobs_.pace.affordable(seconds - total.seconds()) * gpu::PATCH_PIXELS / size.x;
            const int count = std::min(static_cast<int>(rows / rowsAtOnce + 1) * rowsAtOnce, size.y - producer.nextRow);
            traceRows(producer, producer.nextRow, count);
            producer.nextRow = (producer.nextRow + count) % size.y;
            if (producer.nextRow == 0) ++producer.sweeps;
        }
    }
    return true;
}

void LayerKernels::traceRows(const Producer& producer, int first, int count) {
    layers_.keep(producer.group, slicesIn(producer.group));
    gpu::FrameBlock frame = integrator_.frame();
    frame.sweeps = producer.sweeps;
    frame.samplesTaken = producer.sweeps / producer.sweepsPerSample;
    frame.refinement = producer.sweeps % producer.sweepsPerSample;
    frame.firstSample = integrator_.firstSample() + frame.samplesTaken;
    if (frame.refinement > 0) {
        constexpr uint pastThePaths = 1U << 31;  // no path has such a number
        frame.firstSample = pastThePaths + frame.firstSample * (producer.sweepsPerSample - 1) + frame.refinement - 1;
    }
    frame.firstPatch = first;
    dispatch(producer, frame, count, layers_.array(producer.group));
}

void LayerKernels::dispatch(const Producer& producer, const gpu::FrameBlock& frame, int rows,
                            const gl::Texture& target) {
    const uvec2 shape = groupShape(kernels_.device());
    const uvec3 groups((uvec2(frame.size.x, rows) + shape - 1U) / shape, 1);
    const gl::Program& kernel = kernels_.get({producer.shader});
    integrator_.issue(
        frame, target, [&](const gl::Bindings& bindings) { gl::dispatch(kernel, bindings, groups); },
        [this](const Meter::Reading& reading) { jobs_.progress.discarded += reading.counters.discarded; });
}

std::optional<Pick> LayerKernels::pick(vec2 position, ivec2 filmSize) {
    return pickWith(integrator_.frame(), position, filmSize, [&](const gpu::FrameBlock& frame, const Layers& pixel) {
        dispatch(producerOf(LayerGroup::FirstHit), frame, 1, pixel.array(LayerGroup::FirstHit));
    });
}

}  // namespace lucida
