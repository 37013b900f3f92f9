#include "render/scheduler.h"

namespace lucida {
namespace {

constexpr size_t pathBytes = gpu::PATH_ROWS * sizeof(uvec4);
constexpr int roundsAtOnce = 4;
constexpr std::string_view wavefront = "schedule/wavefront.comp";

// llvmpipe gives each of its threads an equal share of the groups beforehand, so all would wait for the slowest core.
// With more groups than patches, a quicker thread takes more patches, and a slower one finds its last groups idle.
uint groupsOfSingle(const gl::Device& device, const Features& features, uint patches) {
    constexpr uint mostLanes = 1 << 19;  // twice those of the largest GPUs; further ones would find the queue empty
    if (device.takesSoftwareKernels || device.capsLoops) return std::min(patches + patches / 2 + 1, gl::mostGroups);
    return std::max(std::min(patches * gpu::PATCH_PIXELS, mostLanes) / groupSizeOfSingle(device, features), 1U);
}

}  // namespace

std::vector<Kernel> Scheduler::kernelsOf(Plan plan, const Features& features) {
    if (plan.schedule == Schedule::Single) return {{singleShader, plan.isGuided, plan.isOfPhotons}};
    std::vector<Kernel> kernels;
    for (uint queue = 0; queue < QUEUE_COUNT; ++queue) {
        if (queue == QUEUE_MEDIUM && !features.has(gpu::FEATURE_SCATTERING)) continue;
        kernels.push_back({wavefront, plan.isGuided && queue != QUEUE_INTERSECT, plan.isOfPhotons, queue});
    }
    return kernels;
}

bool Scheduler::isPrepared(Plan plan) const {
    return std::ranges::all_of(kernelsOf(plan, kernels_.features()),
                               [&](const Kernel& kernel) { return kernels_.isWarm(kernel); });
}

void Scheduler::run(Plan plan, uint patches, const gl::Bindings& bindings) {
    if (plan.schedule == Schedule::Wavefront) return runWavefront(plan, patches, bindings);
    gl::dispatch(kernels_.get(kernelsOf(plan, kernels_.features())[0]), bindings,
                 {groupsOfSingle(kernels_.device(), kernels_.features(), patches), 1, 1});
}

void Scheduler::reservePaths(size_t bytes) {
    if (paths_.size() < bytes) paths_.allocate(bytes);
}

// How many rounds it takes is known only on the device. The host looks at the queues as they were some rounds ago,
// so the device never waits for it, and the few rounds too many dispatch no groups.
void Scheduler::runWavefront(Plan plan, uint patches, gl::Bindings bindings) {
    const gl::Device& device = kernels_.device();
    const std::vector<Kernel> stages = kernelsOf(plan, kernels_.features());
    const gl::Program& start = kernels_.get(stages.back());
    const auto slots = static_cast<uint>(
        std::clamp<size_t>(std::min(patches * gpu::PATCH_PIXELS, mostSlots), 1,
                           std::min<size_t>(device.storageBytes / pathBytes, gl::mostGroups * groupSize(device))));
    reservePaths(slots * pathBytes);
    const size_t queueBytes = sizeof(Queues) + sizeof(uint) * QUEUE_COUNT * slots;
    if (queues_.size() < queueBytes) queues_.allocate(queueBytes);
    bindings.writes("PathBuffer", paths_).writes("QueueBuffer", queues_).constant("slots", slots);
    Queues empty{};
    empty.fill({0, 1, 1, 0});
    queues_.write(0, std::as_bytes(std::span(empty)));

    for (const Kernel& stage : stages) {
        if (patches == 0) gl::dispatch(kernels_.get(stage), bindings, uvec3(1));
    }
    gl::dispatch(start, bindings, {(slots + groupSize(device) - 1) / groupSize(device), 1, 1});
    for (bool isFirst = true;; isFirst = false) {
        for (size_t i = 0; i < roundsAtOnce * (stages.size() - 1); ++i) {
            const Kernel& stage = stages[i % (stages.size() - 1)];
            gl::dispatchIndirect(kernels_.get(stage), bindings, queues_, stage.queue * sizeof(gpu::Queue));
        }
        std::swap(lateQueues_[0], lateQueues_[1]);
        lateQueues_[0].request(queues_);
        const auto isEmpty = [](const gpu::Queue& queue) { return queue.count == 0; };
        if (!isFirst && std::ranges::all_of(lateQueues_[1].take(), isEmpty)) return;
    }
}

void Scheduler::resume(bool isGuided, uint patches, bool isStarting, gl::Bindings bindings) {
    const gl::Program& kernel = kernels_.get({"schedule/resume.comp", isGuided});
    reservePaths(kernel.storageBlockSize("PathBuffer") * mostResumed * gpu::PATCH_PIXELS);
    gl::dispatch(kernel, bindings.writes("PathBuffer", paths_).constant("starting", isStarting),
                 {patches * gpu::PATCH_PIXELS / groupSize(kernels_.device()), 1, 1});
}

}  // namespace lucida
