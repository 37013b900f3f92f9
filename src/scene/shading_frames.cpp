#include "scene/shading_frames.h"

#include <bit>
#include <utility>

namespace lucida {
namespace {

// Throughout this file, corner number 3 * i + k is corner k of triangle i.
uint vertexAt(const Mesh& mesh, uint corner) {
    return mesh.triangles[corner / 3][static_cast<int>(corner % 3)];
}

vec3 faceNormal(const Mesh& mesh, uint corner) {
    const auto [a, b, c] = mesh.corners(corner / 3);
    return normalizeOrZero(areaVector(a, b, c));
}

vec3 flattened(vec3 direction, vec3 normal) {
    return normalizeOrZero(direction - normal * glm::dot(normal, direction));
}

// Returns a triangle's angle at a corner. Weighting faces by this angle makes an average independent of how the surface
// was triangulated. If `normal` is not zero, the angle is measured in the plane perpendicular to it.
float angleAt(const Mesh& mesh, uint corner, vec3 normal = vec3(0)) {
    const auto p = mesh.corners(corner / 3);
    const auto edge = [&](uint to) { return flattened(p[(corner + to) % 3] - p[corner % 3], normal); };
    return std::acos(std::clamp(glm::dot(edge(1), edge(2)), -1.0F, 1.0F));
}

// Returns a vector's bits as a sort key, because floats have no order if one is NaN. Adding 0 turns -0 into +0, so that
// the two compare equal.
std::array<uint, 3> bitsOf(vec3 v) {
    return std::bit_cast<std::array<uint, 3>>(std::array{v.x + 0.0F, v.y + 0.0F, v.z + 0.0F});
}

// Calls `use` with each set of corners that have the same position and the same `keyOf`.
template <class KeyOf, class Use>
void forEachFan(const Mesh& mesh, KeyOf keyOf, Use use) {
    std::vector<std::pair<std::array<uint, 3>, uint>> placed(3 * mesh.triangles.size());
    for (uint corner = 0; corner < placed.size(); ++corner)
        placed[corner] = {bitsOf(mesh.positions[vertexAt(mesh, corner)]), corner};
    std::ranges::sort(placed);
    std::vector<std::pair<decltype(keyOf(0U)), uint>> here;
    std::vector<uint> fan;
    for (size_t i = 0; i < placed.size(); ++i) {
        here.emplace_back(keyOf(placed[i].second), placed[i].second);
        if (i + 1 < placed.size() && placed[i + 1].first == placed[i].first) continue;
        std::ranges::sort(here);
        for (size_t k = 0; k < here.size(); ++k) {
            fan.push_back(here[k].second);
            if (k + 1 < here.size() && here[k + 1].first == here[k].first) continue;
            use(fan);
            fan.clear();
        }
        here.clear();
    }
}

// Turns one value for each corner into a vertex attribute. A vertex whose corners have different values is duplicated,
// once for each value.
template <class Value>
void setByCorner(Mesh& mesh, std::vector<Value> Mesh::*attribute, const std::vector<Value>& ofCorner) {
    constexpr uint none = std::numeric_limits<uint>::max();
    constexpr int longestSearch = 8;
    std::vector<uint> sources;
    std::vector<Value> values;
    std::vector<uint> earlier;  // for each copy, the previous copy of the same vertex
    std::vector<uint> latest(mesh.positions.size(), none);
    for (uint corner = 0; corner < ofCorner.size(); ++corner) {
        uint& vertex = mesh.triangles[corner / 3][static_cast<int>(corner % 3)];
        uint copy = latest[vertex];
        for (int i = 0; copy != none && values[copy] != ofCorner[corner]; ++i)
            copy = i < longestSearch ? earlier[copy] : none;
        if (copy == none) {
            copy = static_cast<uint>(sources.size());
            earlier.push_back(std::exchange(latest[vertex], copy));
            sources.push_back(vertex);
            values.push_back(ofCorner[corner]);
        }
        vertex = copy;
    }
    Mesh split = selectVertices(mesh, sources);
    split.*attribute = std::move(values);
    split.triangles = std::move(mesh.triangles);
    split.materials = std::move(mesh.materials);
    split.parts = std::move(mesh.parts);
    split.continuesPolygon = std::move(mesh.continuesPolygon);
    split.bounds = mesh.bounds;
    split.degenerate = mesh.degenerate;
    mesh = std::move(split);
}

vec3 givenNormal(const Mesh& mesh, uint corner) {
    return mesh.normals.empty() ? vec3(0) : normalizeOrZero(mesh.normals[vertexAt(mesh, corner)]);
}

template <class GroupOf>
void smooth(Mesh& mesh, float sharpestDegrees, GroupOf groupOf) {
    constexpr size_t mostCompared = 256;  // a cone's tip can have thousands of faces
    const float leastCosine = std::cos(glm::radians(sharpestDegrees)) - 1e-6F;
    std::vector<vec3> normals(3 * mesh.triangles.size());
    std::vector<vec4> faces;  // the normal (xyz) and weight (w) of each face around the vertex
    forEachFan(mesh, groupOf, [&](const std::vector<uint>& fan) {
        faces.clear();
        for (const uint corner : fan) faces.emplace_back(faceNormal(mesh, corner), angleAt(mesh, corner));
        for (size_t i = 0; i < fan.size(); ++i) {
            vec3 sum(0);
            for (size_t k = 0; k < fan.size(); k += fan.size() / mostCompared + 1) {
                if (glm::dot(vec3(faces[i]), vec3(faces[k])) >= leastCosine) sum += vec3(faces[k]) * faces[k].w;
            }
            const vec3 given = givenNormal(mesh, fan[i]);
            normals[fan[i]] = given != vec3(0) || groupOf(fan[i]) == 0 ? given : normalizeOrZero(sum);
        }
    });
    setByCorner(mesh, &Mesh::normals, normals);
}

}  // namespace

// Corners share a tangent if they have the same position, normal and UVs, and their UVs have the same handedness. How
// the file indexes its vertices makes no difference.
void deriveTangents(Mesh& mesh, int uvSet) {
    const std::vector<vec2>& uvs = mesh.uvs[uvSet];
    if (uvs.empty()) return;
    std::vector<vec4> ofFace(mesh.triangles.size());
    for (size_t i = 0; i < ofFace.size(); ++i) {
        const auto p = mesh.corners(i);
        const vec2 first = uvs[mesh.triangles[i].y] - uvs[mesh.triangles[i].x];
        const vec2 second = uvs[mesh.triangles[i].z] - uvs[mesh.triangles[i].x];
        // v runs down the image, so an unmirrored texture has a negative area here.
        const float area = first.x * second.y - first.y * second.x;
        ofFace[i] = {normalizeOrZero((p[1] - p[0]) * second.y - (p[2] - p[0]) * first.y) * glm::sign(area),
                     area > 0 ? -1 : 1};
    }
    const auto normalAt = [&](uint corner) {
        const vec3 given = givenNormal(mesh, corner);
        return given != vec3(0) ? given : faceNormal(mesh, corner);
    };
    const auto keyOf = [&](uint corner) {
        return std::pair(bitsOf(normalAt(corner)), bitsOf({uvs[vertexAt(mesh, corner)], ofFace[corner / 3].w}));
    };
    std::vector<vec4> tangents(3 * mesh.triangles.size());
    forEachFan(mesh, keyOf, [&](const std::vector<uint>& fan) {
        const vec3 normal = normalAt(fan[0]);
        vec3 sum(0);
        for (const uint corner : fan) sum += flattened(ofFace[corner / 3], normal) * angleAt(mesh, corner, normal);
        for (const uint corner : fan) tangents[corner] = {normalizeOrZero(sum), ofFace[corner / 3].w};
    });
    setByCorner(mesh, &Mesh::tangents, tangents);
}

Mesh smoothed(Mesh mesh, float sharpestDegrees) {
    smooth(mesh, sharpestDegrees, [](uint /*corner*/) { return 1U; });
    return mesh;
}

void smoothGroups(Mesh& mesh, const std::vector<uint>& groupOfTriangle) {
    smooth(mesh, 180, [&](uint corner) { return groupOfTriangle[corner / 3]; });
}

}  // namespace lucida
