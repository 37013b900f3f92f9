#include "library/surveyor.h"

#include <glm/gtc/matrix_transform.hpp>

#include <numeric>

#include "library/pixels.h"
#include "library/point_tracker.h"
#include "scene/poses.h"

namespace lucida {
namespace {

constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

// With v up, as meshes from arrays have it. Zero for a surface that has none.
vec2 uvAt(const Placement& placement, const gpu::Probe& probe) {
    std::optional<std::array<vec2, 3>> corners = placement.uvs;
    if (placement.mesh && !placement.mesh->uvs[0].empty()) {
        const std::vector<vec2>& uvs = placement.mesh->uvs[0];
        const uvec3 triangle = placement.mesh->triangles[probe.triangle];
        corners = {uvs[triangle.x], uvs[triangle.y], uvs[triangle.z]};
    }
    return corners ? vec2(0, 1) + vec2(1, -1) * blendOf(*corners, probe.weights) : vec2(0);
}

Labels labelsOf(const std::vector<gpu::Probe>& probes, const DeviceScene& uploaded, const Scene& scene) {
    const Layout& layout = uploaded.layout();
    const std::vector<int> ids = idsOf(scene);
    Labels labels{.materials = layout.materialNames};
    std::ranges::sort(labels.materials);
    labels.materials.erase(std::unique(labels.materials.begin(), labels.materials.end()), labels.materials.end());
    std::vector<int> materials(layout.materialNames.size());
    std::ranges::transform(layout.materialNames, materials.begin(), [&](const std::string& name) {
        return static_cast<int>(std::ranges::lower_bound(labels.materials, name) - labels.materials.begin());
    });
    for (const gpu::Probe& probe : probes) {
        const Placement* hit =
            probe.instance != gpu::NONE ? &layout.placements[uploaded.placementOf(probe.instance)] : nullptr;
        labels.depth.push_back(hit != nullptr ? probe.depth : infinity);
        appendTo(labels.position,
                 hit != nullptr ? layout.origin.exact() + glm::dvec3(probe.position) : glm::dvec3(notANumber));
        appendTo(labels.normal, hit != nullptr ? probe.normal : vec3(0));
        appendTo(labels.uv, hit != nullptr ? uvAt(*hit, probe) : vec2(0));
        labels.instance.push_back(hit == nullptr ? 0 : hit->owner < ids.size() ? ids[hit->owner] : -1);
        labels.part.push_back(hit != nullptr ? static_cast<int>(partAt(*hit, probe)) : -1);
        labels.material.push_back(hit != nullptr ? materials[probe.material] : -1);
    }
    return labels;
}

// The pinhole ray on which the camera would see what lies at this offset from it. Its `depth` is how far that is.
gpu::Probe sightOf(const Camera& camera, vec3 eye, vec3 offset) {
    if (camera.projection != Projection::Orthographic)
        return {.origin = eye, .depth = glm::length(offset), .direction = normalizeOrZero(offset)};
    const vec3 forward = camera.axes()[2];
    const float depth = glm::dot(offset, forward);
    return {.origin = eye + offset - depth * forward, .depth = depth, .direction = forward};
}

// Whether the probe has hit something before the point at this distance, and not that point's own surface. Rounding
// moves a point off its surface by little, but along a grazing ray that is far, so the gap is measured on the normal.
bool hides(const gpu::Probe& probe, float distance) {
    if (probe.instance == gpu::NONE) return false;
    const float slant = std::max(std::abs(glm::dot(probe.normal, probe.direction)), 0.02F);
    return (distance - probe.depth) * slant > 2e-5F * (distance + glm::length(probe.origin));
}

}  // namespace

Labels Surveyor::labelPixels(const DeviceScene& uploaded, const Scene& scene) {
    return labelsOf(prober.probePixels(uploaded, scene), uploaded, scene);
}

Labels Surveyor::labelRays(const DeviceScene& uploaded, const Scene& scene, const std::vector<double>& origins,
                           const std::vector<double>& directions) {
    if (origins.size() % 3 != 0 || origins.size() != directions.size())
        throw Error("rays need three numbers for each origin, and as many for their directions");
    std::vector<gpu::Probe> probes(origins.size() / 3);
    for (size_t i = 0; i < probes.size(); ++i) {
        const glm::dvec3 origin(origins[3 * i], origins[3 * i + 1], origins[3 * i + 2]);
        const glm::dvec3 direction(directions[3 * i], directions[3 * i + 1], directions[3 * i + 2]);
        if (!(glm::length(origin) < 2 * limits::coordinate && std::isnormal(glm::length(direction))))
            throw Error("ray {} has an origin that is not finite, or no direction", i);
        probes[i] = {.origin = origin - uploaded.layout().origin.exact(), .direction = glm::normalize(direction)};
    }
    prober.probe(uploaded, scene, probes);
    return labelsOf(probes, uploaded, scene);
}

std::map<int, std::vector<std::uint32_t>> Surveyor::amodalPixels(const DeviceScene& uploaded, const Scene& scene) {
    const std::vector<int> ids = idsOf(scene);
    std::vector<gpu::Probe> probes = prober.probePixels(uploaded, scene);
    for (gpu::Probe& probe : probes) probe.owner = probe.instance != gpu::NONE ? 0 : gpu::NONE;
    std::vector<std::uint32_t> pixels(probes.size());
    std::iota(pixels.begin(), pixels.end(), 0);
    std::map<int, std::vector<std::uint32_t>> covered;
    while (!probes.empty()) {
        size_t kept = 0;
        for (size_t i = 0; i < probes.size(); ++i) {
            if (probes[i].owner > ids.size()) continue;  // only lights are left, or nothing
            if (probes[i].owner > 0) covered[ids[probes[i].owner - 1]].push_back(pixels[i]);
            probes[kept] = probes[i];
            pixels[kept++] = pixels[i];
        }
        probes.resize(kept);
        prober.findNextOwners(uploaded, scene, probes);
    }
    for (auto& [id, own] : covered) std::ranges::sort(own);
    return covered;
}

Flow Surveyor::flow(const DeviceScene& uploaded, const Scene& scene, const Scene& later) {
    constexpr double skyDistance = 1e15;
    // If the upload fails, the old one is not kept.
    std::unique_ptr<DeviceScene> next = std::move(later_);
    if (!next) next = std::make_unique<DeviceScene>(gl::currentDevice());
    next->adoptTrees(uploaded.trees());
    Warnings saidWhenItIsRendered;
    next->update(later, saidWhenItIsRendered);

    const PointTracker tracker(scene, uploaded.layout(), later, next->layout());
    const Camera camera = plainCamera(later.camera, later.film.size());
    const vec3 eye = camera.position - next->layout().origin;
    std::vector<gpu::Probe> probes = prober.probePixels(uploaded, scene);
    Flow flow{scene.film.width, scene.film.height};
    const double skyDegrees = later.sky.rotation - scene.sky.rotation;
    const glm::dmat3 skyTurn = glm::rotate(glm::dmat4(1), glm::radians(skyDegrees), {0, 1, 0});
    std::vector<float> distances(probes.size());
    for (size_t i = 0; i < probes.size(); ++i) {
        const bool isSky = probes[i].instance == gpu::NONE;
        std::optional<glm::dvec3> point;
        if (!isSky) {
            point = tracker.follow(uploaded.placementOf(probes[i].instance), probes[i]);
        } else if (probes[i].direction != vec3(0)) {
            point = camera.position.exact() + skyDistance * skyTurn * glm::dvec3(probes[i].direction);
        }
        const glm::dvec3 offset = point ? *point - camera.position.exact() : glm::dvec3(camera.axes()[2]);
        const glm::dvec2 pixel(i % flow.width, i / flow.width);
        const bool staysPut = isSky && camera.projection == Projection::Orthographic;
        const glm::dvec2 unseen(notANumber);
        glm::dvec2 seen = staysPut ? pixel
                          : point  ? pixelOf(camera, later.film.size(), offset).value_or(unseen)
                                   : unseen;
        glm::dvec2 way = seen - pixel;
        if (camera.projection == Projection::Panorama) {  // which has no left or right edge
            way.x = std::remainder(way.x, later.film.width);
            seen.x = 0;
        }
        appendTo(flow.vectors, way);
        const glm::dvec2 half = glm::dvec2(later.film.size()) / 2.0;
        flow.occluded.push_back(glm::all(glm::lessThanEqual(glm::abs(seen + 0.5 - half), half)) ? 0 : 1);
        probes[i] = sightOf(camera, eye, offset);
        distances[i] = staysPut ? 0 : probes[i].depth;
    }
    prober.probe(*next, later, probes);
    for (size_t i = 0; i < probes.size(); ++i) {
        if (hides(probes[i], distances[i])) flow.occluded[i] = 1;
    }
    later_ = std::move(next);
    return flow;
}

}  // namespace lucida
