#include "pack/light_tree.h"

#include <array>

#include "bvh/splits.h"
#include "pack/mesh.h"

namespace lucida {
namespace {

using Emitters = std::span<Emitter>;

constexpr int levels = 16;  // gpu::Light::trail has 32 bits, and each level takes two
constexpr int binCount = 12;

struct Extent {
    Bounds bounds;
    double intensity = 0;

    void add(const Extent& other) {
        bounds.grow(other.bounds);
        intensity += other.intensity;
    }
    void add(const Emitter& e) { add({{e.center - e.radius, e.center + e.radius}, e.intensity}); }
    // The cost that splits minimise. Treating a cluster as one light is less accurate the larger and brighter it is.
    double cost() const { return intensity * (glm::dot(bounds.size(), bounds.size()) + 1e-30); }
};

Extent extentOf(Emitters emitters) {
    Extent extent;
    for (const Emitter& emitter : emitters) extent.add(emitter);
    return extent;
}

// Partitions the emitters in two at the cheapest of the binned planes, and returns the size of the first part. It
// splits at the median instead if `evenly` is set or if no plane separates them.
size_t split(Emitters emitters, bool evenly) {
    Bounds centers;
    for (const Emitter& emitter : emitters) centers.grow(emitter.center);
    const Binning binning(centers, binCount);
    const auto binOf = [&](const Emitter& e, int axis) { return binning.of(e.center)[axis]; };

    double bestCost = infinity;
    int bestAxis = 0;
    int firstRight = 0;
    for (int axis = 0; axis < 3; ++axis) {
        std::array<Extent, binCount> bins;
        for (const Emitter& emitter : emitters) bins[binOf(emitter, axis)].add(emitter);
        std::array<Extent, binCount> rights = bins;
        for (int i = binCount - 2; i > 0; --i) rights[i].add(rights[i + 1]);
        Extent left;
        for (int i = 1; i < binCount; ++i) {
            left.add(bins[i - 1]);
            if (const double cost = left.cost() + rights[i].cost(); !rights[i].bounds.empty() && cost < bestCost) {
                bestCost = cost;
                bestAxis = axis;
                firstRight = i;
            }
        }
    }
    if (evenly || firstRight == 0) {
        const size_t half = emitters.size() / 2;
        std::ranges::nth_element(emitters, emitters.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](const Emitter& e) { return e.center[bestAxis]; });
        return half;
    }
    return std::partition(emitters.begin(), emitters.end(),
                          [&](const Emitter& e) { return binOf(e, bestAxis) < firstRight; }) -
           emitters.begin();
}

// Divides the emitters among a node's four children by repeatedly splitting the costliest part, or the most numerous
// one if `evenly` is set.
std::vector<Emitters> quarter(Emitters emitters, bool evenly) {
    std::vector<Emitters> parts{emitters};
    const auto urgency = [&](Emitters part) {
        return part.size() == 1 ? -1 : evenly ? static_cast<double>(part.size()) : extentOf(part).cost();
    };
    while (parts.size() < std::min<size_t>(4, emitters.size())) {
        Emitters& worst = *std::ranges::max_element(parts, {}, urgency);
        const size_t count = split(worst, evenly);
        const Emitters rest = worst.subspan(count);
        worst = worst.first(count);
        parts.push_back(rest);
    }
    return parts;
}

// Combines the emitters into one that stands for them all. If their directions differ too much for a useful bound, the
// result shines in all directions with their mean intensity.
Emitter merged(Emitters emitters) {
    if (emitters.size() == 1) return emitters[0];
    const Extent extent = extentOf(emitters);
    Emitter all{.center = extent.bounds.center(), .spread = 0};
    for (const Emitter& e : emitters) all.axis += e.axis / static_cast<float>(emitters.size());
    float meanIntensity = 0;  // averaged over all directions
    for (const Emitter& e : emitters) {
        all.radius = std::max(all.radius, glm::distance(e.center, all.center) + e.radius);
        all.spread = std::max(all.spread, e.doubleSided ? 1 : glm::distance(e.axis, all.axis) + e.spread);
        const float length = glm::length(e.axis);
        meanIntensity += e.intensity * (length == 0 ? 1 : (e.doubleSided ? 0.5F : 0.25F) / length);
    }
    all.intensity = static_cast<float>(extent.intensity);
    if (all.spread >= 1) all = {.center = all.center, .radius = all.radius, .intensity = meanIntensity};
    return all;
}

void buildNode(std::vector<gpu::LightCluster>& clusters, Emitters emitters, int level, uint trail,
               std::span<gpu::Light> lights) {
    const size_t first = clusters.size();
    clusters.resize(first + 4, {.child = gpu::CLUSTER_LEAF});
    const bool runningOutOfLevels = emitters.size() > 1ULL << 2 * (levels - 1 - level);
    const std::vector<Emitters> parts = quarter(emitters, runningOutOfLevels);
    for (uint i = 0; i < parts.size(); ++i) {
        const Emitter bound = merged(parts[i]);
        const float rounding = 2e-3F * glm::length(bound.axis);  // covers the error of storing half floats
        clusters[first + i] = {bound.center, bound.radius, packHalves({bound.axis, bound.spread + rounding}),
                               bound.intensity, static_cast<uint>(clusters.size() / 4)};
        const uint childTrail = trail | i << 2 * level;
        if (parts[i].size() > 1) {
            buildNode(clusters, parts[i], level + 1, childTrail, lights);
        } else {
            clusters[first + i].child =
                gpu::CLUSTER_LEAF | (bound.doubleSided ? gpu::CLUSTER_DOUBLE_SIDED : 0) | bound.light;
            lights[bound.light].trail = childTrail;
        }
    }
}

}  // namespace

std::vector<gpu::LightCluster> buildLightTree(std::vector<Emitter> emitters, std::span<gpu::Light> lights) {
    std::vector<gpu::LightCluster> clusters;
    if (!emitters.empty()) buildNode(clusters, emitters, 0, 0, lights);
    return clusters;
}

}  // namespace lucida
