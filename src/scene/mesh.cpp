#include "scene/mesh.h"

#include <numeric>
#include <tuple>

#include "core/input_limits.h"
#include "core/point.h"

namespace lucida {
namespace {

bool isInRange(vec3 position) {
    return glm::all(glm::lessThanEqual(glm::abs(position), vec3(limits::coordinate)));
}

template <class T>
void appendAttribute(std::vector<T>& values, size_t count, const std::vector<T>& more, size_t moreCount, T fill) {
    if (values.empty() && more.empty()) return;
    values.resize(count, fill);
    values.insert(values.end(), more.begin(), more.end());
    values.resize(count + moreCount, fill);
}

template <class T>
std::vector<T> select(const std::vector<T>& values, const std::vector<uint>& indices) {
    std::vector<T> selected(values.empty() ? 0 : indices.size());
    for (size_t i = 0; i < selected.size(); ++i) selected[i] = values[indices[i]];
    return selected;
}

// Weighting faces by it hides how they were cut into triangles.
float angleAt(const std::array<vec3, 3>& p, int k) {
    const float cosine = glm::dot(normalizeOrZero(p[(k + 1) % 3] - p[k]), normalizeOrZero(p[(k + 2) % 3] - p[k]));
    return std::acos(std::clamp(cosine, -1.0F, 1.0F));
}

// For each vertex, the index of one vertex that stands for all at its position.
std::vector<uint> weld(const std::vector<vec3>& positions) {
    std::vector<uint> order(positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::vector<uint> welded = order;
    std::erase_if(order, [&](uint i) { return !isFinite(positions[i]); });
    std::ranges::sort(order, {}, [&](uint i) { return std::tuple(positions[i].x, positions[i].y, positions[i].z); });
    for (size_t i = 1; i < order.size(); ++i) {
        if (positions[order[i]] == positions[order[i - 1]]) welded[order[i]] = welded[order[i - 1]];
    }
    return welded;
}

}  // namespace

void finishMesh(Mesh& mesh) {
    size_t kept = 0;
    mesh.bounds = {};
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto [a, b, c] = mesh.corners(i);
        if (!isInRange(a) || !isInRange(b) || !isInRange(c) || areaVector(a, b, c) == glm::dvec3(0)) continue;
        for (const vec3 corner : {a, b, c}) mesh.bounds.grow(corner);
        if (!mesh.materials.empty()) mesh.materials[kept] = mesh.materials[i];
        mesh.triangles[kept++] = mesh.triangles[i];
    }
    mesh.degenerate += mesh.triangles.size() - kept;
    mesh.triangles.resize(kept);
    if (!mesh.materials.empty()) mesh.materials.resize(kept);
    for (vec3& normal : mesh.normals) normal = normalizeOrZero(normal);
    for (vec4& tangent : mesh.tangents) tangent = {normalizeOrZero(vec3(tangent)), tangent.w < 0 ? -1 : 1};
    for (vec4& color : mesh.colors) color = glm::any(glm::isnan(color)) ? vec4(1) : glm::clamp(color, 0.0F, 1.0F);
    for (auto& set : mesh.uvs) {
        for (vec2& uv : set) uv = isFinite(vec3(uv, 0)) ? uv : vec2(0);
    }
}

glm::dvec3 recentre(Mesh& mesh) {
    const vec3 centre = mesh.bounds.center();
    if (mesh.bounds.empty() || glm::length(centre) < std::max<float>(Point::nearby, 4 * mesh.bounds.radius()))
        return glm::dvec3(0);
    for (vec3& position : mesh.positions) position -= centre;
    mesh.bounds = {mesh.bounds.min - centre, mesh.bounds.max - centre};
    return centre;
}

void appendMesh(Mesh& mesh, const Mesh& other) {
    const size_t count = mesh.positions.size();
    const size_t more = other.positions.size();
    appendAttribute(mesh.positions, count, other.positions, more, vec3(0));
    appendAttribute(mesh.normals, count, other.normals, more, vec3(0));
    appendAttribute(mesh.tangents, count, other.tangents, more, vec4(0));
    appendAttribute(mesh.colors, count, other.colors, more, vec4(1));
    for (size_t set = 0; set < mesh.uvs.size(); ++set)
        appendAttribute(mesh.uvs[set], count, other.uvs[set], more, vec2(0));
    appendAttribute(mesh.materials, mesh.triangles.size(), other.materials, other.triangles.size(), 0U);
    for (const uvec3 triangle : other.triangles) mesh.triangles.push_back(triangle + static_cast<uint>(count));
}

Mesh selectVertices(const Mesh& mesh, const std::vector<uint>& indices) {
    return {select(mesh.positions, indices),
            select(mesh.normals, indices),
            select(mesh.tangents, indices),
            select(mesh.colors, indices),
            {select(mesh.uvs[0], indices), select(mesh.uvs[1], indices)}};
}

void deriveTangents(Mesh& mesh, int uvSet) {
    const std::vector<vec2>& uvs = mesh.uvs[uvSet];
    if (uvs.empty()) return;
    constexpr uint unused = std::numeric_limits<uint>::max();
    std::vector<std::array<uint, 2>> copies(mesh.positions.size(), {unused, unused});  // by handedness
    std::vector<uint> sources;
    std::vector<vec4> tangents;
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto p = mesh.corners(i);
        uvec3& triangle = mesh.triangles[i];
        const vec2 first = uvs[triangle.y] - uvs[triangle.x];
        const vec2 second = uvs[triangle.z] - uvs[triangle.x];
        // v runs down the image, so an unmirrored texture has a negative area here.
        const bool isMirrored = first.x * second.y > first.y * second.x;
        const vec3 alongU =
            normalizeOrZero((p[1] - p[0]) * second.y - (p[2] - p[0]) * first.y) * (isMirrored ? 1.0F : -1.0F);
        for (int k = 0; k < 3; ++k) {
            uint& copy = copies[triangle[k]][isMirrored ? 1 : 0];
            if (copy == unused) {
                copy = static_cast<uint>(sources.size());
                sources.push_back(triangle[k]);
                tangents.emplace_back(0, 0, 0, isMirrored ? -1 : 1);
            }
            tangents[copy] += vec4(alongU * angleAt(p, k), 0);
            triangle[k] = copy;
        }
    }
    Mesh split = selectVertices(mesh, sources);
    split.tangents = std::move(tangents);
    split.triangles = std::move(mesh.triangles);
    split.materials = std::move(mesh.materials);
    mesh = std::move(split);
}

Mesh smoothed(Mesh mesh) {
    const std::vector<uint> welded = weld(mesh.positions);
    std::vector<vec3> sums(mesh.positions.size(), vec3(0));
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto p = mesh.corners(i);
        const vec3 normal = normalizeOrZero(areaVector(p[0], p[1], p[2]));
        for (int k = 0; k < 3; ++k) sums[welded[mesh.triangles[i][k]]] += normal * angleAt(p, k);
    }
    mesh.normals.resize(mesh.positions.size(), vec3(0));
    for (size_t i = 0; i < mesh.normals.size(); ++i) {
        if (mesh.normals[i] == vec3(0)) mesh.normals[i] = normalizeOrZero(sums[welded[i]]);
    }
    return mesh;
}

}  // namespace lucida
