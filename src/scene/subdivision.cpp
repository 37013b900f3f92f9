#include "scene/subdivision.h"

#include <bit>

#include "core/error.h"
#include "core/input_limits.h"
#include "scene/limit_surface.h"
#include "scene/shading_frames.h"

namespace lucida {
namespace {

// The outline of the polygon that some triangles were cut from. Empty if they have none that is a single loop.
std::vector<uint> outlineOf(const Mesh& mesh, const std::vector<uint>& points, size_t first, size_t end) {
    std::map<std::pair<uint, uint>, uint> edges;  // from point to point, with the vertex that each starts at
    for (size_t triangle = first; triangle < end; ++triangle) {
        for (int i = 0; i < 3; ++i) {
            const uint from = mesh.triangles[triangle][i];
            const uint to = mesh.triangles[triangle][(i + 1) % 3];
            if (edges.erase({points[to], points[from]}) == 0) edges[{points[from], points[to]}] = from;
        }
    }
    std::vector<uint> outline;
    for (auto edge = edges.begin(); !edges.empty();) {
        const uint reached = edge->first.second;
        outline.push_back(edge->second);
        edges.erase(edge);
        edge = edges.lower_bound({reached, 0});
        if (!edges.empty() && (edge == edges.end() || edge->first.first != reached)) return {};
    }
    return outline;
}

// For a mesh whose file has no cage. Vertices in the same place are one point.
Cage cageOf(const Mesh& mesh) {
    Cage cage{.vertices = {mesh.positions, {}, {}, mesh.colors, mesh.uvs}};
    std::map<std::array<uint, 3>, uint> places;
    for (const vec3 p : mesh.positions) {
        const auto bits = std::bit_cast<std::array<uint, 3>>(p + 0.0F);  // the sum turns -0 into 0
        cage.points.push_back(places.try_emplace(bits, places.size()).first->second);
    }
    const auto add = [&](const std::vector<uint>& outline, size_t triangle) {
        cage.corners.insert(cage.corners.end(), outline.begin(), outline.end());
        cage.cornerCounts.push_back(static_cast<uint>(outline.size()));
        cage.materials.push_back(mesh.materialOf(triangle));
        if (!mesh.parts.empty()) cage.parts.push_back(mesh.parts[triangle]);
    };
    for (size_t first = 0, end = 1; first < mesh.triangles.size(); first = end++) {
        while (end < mesh.continuesPolygon.size() && mesh.continuesPolygon[end]) ++end;
        const std::vector<uint> outline =
            end > first + 1 ? outlineOf(mesh, cage.points, first, end) : std::vector<uint>();
        if (!outline.empty()) add(outline, first);
        for (size_t i = first; i < end && outline.empty(); ++i)
            add({mesh.triangles[i].x, mesh.triangles[i].y, mesh.triangles[i].z}, i);
    }
    return cage;
}

// The first level makes a quad of each corner, and each further one makes four of each.
std::uint64_t trianglesAt(const Mesh& mesh, int levels) {
    const auto innerEdges = static_cast<size_t>(std::ranges::count(mesh.continuesPolygon, true));
    return std::uint64_t{3 * mesh.triangles.size() - 2 * innerEdges} << (2 * levels - 1);
}

// A coarse cage turns more at each edge, and so needs more levels.
int smoothLevelsOf(const Cage& cage) {
    return cage.cornerCounts.size() < 100 ? 4 : cage.cornerCounts.size() < 2000 ? 3 : 2;
}

}  // namespace

std::map<const Mesh*, int> planSubdivision(const Model& model, std::optional<int> wanted) {
    constexpr std::uint64_t mostUnaskedTriangles = 4'000'000;
    for (int most = wanted.value_or(canSubdivide() ? 4 : 0); most > 0; --most) {
        std::map<const Mesh*, int> plan;
        std::uint64_t triangles = 0;
        for (const auto& [mesh, place, part] : model.pieces) {
            if ((!wanted && !mesh->cage) || plan.contains(mesh.get())) continue;
            plan[mesh.get()] = wanted ? most : std::min(most, smoothLevelsOf(*mesh->cage));
            triangles += trianglesAt(*mesh, plan[mesh.get()]);
        }
        if (wanted && triangles > limits::modelTriangles)
            throw Error("subdivided {} times, it has more than the limit of {} triangles", most,
                        limits::modelTriangles);
        if (wanted || triangles <= mostUnaskedTriangles) return plan;
    }
    return {};
}

Mesh subdivided(const Mesh& mesh, int levels) {
    constexpr float creaseDegrees = 30;
    Mesh surface = mesh.cage ? limitSurface(*mesh.cage, levels) : limitSurface(cageOf(mesh), levels);
    finishMesh(surface);
    if (std::ranges::count(surface.normals, vec3(0)) > 0) surface = smoothed(std::move(surface), creaseDegrees);
    if (!mesh.tangents.empty()) deriveTangents(surface, 0);
    return surface;
}

}  // namespace lucida
