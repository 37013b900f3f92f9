#include "scene/mesh.h"

#include <utility>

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

}  // namespace

void finishMesh(Mesh& mesh) {
    size_t kept = 0;
    mesh.bounds = {};
    std::vector<bool>& continues = mesh.continuesPolygon;
    if (!continues.empty()) continues.resize(mesh.triangles.size());
    bool isPolygonBegun = false;
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto [a, b, c] = mesh.corners(i);
        isPolygonBegun = isPolygonBegun && !continues.empty() && continues[i];
        if (!isInRange(a) || !isInRange(b) || !isInRange(c) || areaVector(a, b, c) == glm::dvec3(0)) continue;
        for (const vec3 corner : {a, b, c}) mesh.bounds.grow(corner);
        if (!mesh.materials.empty()) mesh.materials[kept] = mesh.materials[i];
        if (!mesh.parts.empty()) mesh.parts[kept] = mesh.parts[i];
        if (!continues.empty()) continues[kept] = std::exchange(isPolygonBegun, true);
        mesh.triangles[kept++] = mesh.triangles[i];
    }
    mesh.degenerate += mesh.triangles.size() - kept;
    mesh.triangles.resize(kept);
    if (!mesh.materials.empty()) mesh.materials.resize(kept);
    if (!mesh.parts.empty()) mesh.parts.resize(kept);
    if (!continues.empty()) continues.resize(kept);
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
    appendAttribute(mesh.continuesPolygon, mesh.triangles.size(), other.continuesPolygon, other.triangles.size(),
                    false);
    for (const uvec3 triangle : other.triangles) mesh.triangles.push_back(triangle + static_cast<uint>(count));
}

Mesh selectVertices(const Mesh& mesh, const std::vector<uint>& indices) {
    return {select(mesh.positions, indices),
            select(mesh.normals, indices),
            select(mesh.tangents, indices),
            select(mesh.colors, indices),
            {select(mesh.uvs[0], indices), select(mesh.uvs[1], indices)}};
}

}  // namespace lucida
