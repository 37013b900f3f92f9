#include "io/model/gltf/primitive.h"
#include "io/importer.h"
#include "io/model/polygon.h"

#include <numeric>

namespace lucida::gltf {
namespace {

enum Mode { Triangles = 4, Strip = 5, Fan = 6 };
constexpr uint unused = std::numeric_limits<uint>::max();

std::vector<uvec3> trianglesOf(const std::vector<uint>& v, std::uint64_t mode) {
    std::vector<uvec3> triangles;
    for (size_t i = 0; i + 2 < v.size(); i += mode == Triangles ? 3 : 1) {
        const size_t swap = mode == Strip ? i % 2 : 0;
        triangles.emplace_back(v[mode == Fan ? 0 : i], v[i + 1 + swap], v[i + 2 - swap]);
    }
    return triangles;
}

}  // namespace

bool hasSurface(const JsonNode& primitive) {
    return !primitive["mode"] || primitive["mode"].integer(0, Fan) >= Triangles;
}

// Empty if the primitive lacks it. A `count` of 0 accepts any number of elements.
Floats PrimitiveReader::attribute(const JsonNode& primitive, const std::string& name, size_t count) {
    const JsonNode index = primitive["attributes"][name];
    const auto decoded = draco_.attributes.find(name);
    if (decoded == draco_.attributes.end() && !index) return {};
    Floats values = decoded != draco_.attributes.end() ? decoded->second : readFloats(document_, index);
    if (values.count() < count) index.fail(fmt::format("it has {} elements for {} positions", values.count(), count));
    if (count > 0) values.numbers.resize(count * values.width);
    return values;
}

void PrimitiveReader::readVertices(const JsonNode& primitive) {
    vertices_ = {.positions = attribute(primitive, "POSITION", 0).as<vec3>()};
    const size_t count = vertices_.positions.size();
    renumbered_.assign(count, unused);
    if (count == 0) return;
    vertices_.normals = attribute(primitive, "NORMAL", count).as<vec3>();
    if (!vertices_.normals.empty()) vertices_.tangents = attribute(primitive, "TANGENT", count).as<vec4>(1);
    vertices_.colors = attribute(primitive, "COLOR_0", count).as<vec4>(1);
    vertices_.uvs = {attribute(primitive, "TEXCOORD_0", count).as<vec2>(),
                     attribute(primitive, "TEXCOORD_1", count).as<vec2>()};
    morph(primitive["targets"]);
    if (!pose_.joints.empty()) skin(primitive);
}

void PrimitiveReader::morph(const JsonNode& targets) {
    for (size_t t = 0; t < std::min(targets.size(), pose_.morphWeights.size()); ++t) {
        const float weight = pose_.morphWeights[t];
        const auto displace = [&]<class Vector>(std::vector<Vector>& values, std::string_view name) {
            const JsonNode index = targets.item(t)[name];
            if (weight == 0 || !index || values.empty()) return;
            const Floats offsets = readFloats(document_, index);
            if (offsets.count() < values.size())
                index.fail(fmt::format("it has {} elements for {} positions", offsets.count(), values.size()));
            for (size_t i = 0; i < values.size(); ++i) values[i] += weight * Vector(offsets.at(i));
        };
        displace(vertices_.positions, "POSITION");
        displace(vertices_.normals, "NORMAL");
        displace(vertices_.tangents, "TANGENT");
        displace(vertices_.colors, "COLOR_0");
        displace(vertices_.uvs[0], "TEXCOORD_0");
        displace(vertices_.uvs[1], "TEXCOORD_1");
    }
}

void PrimitiveReader::skin(const JsonNode& primitive) {
    const size_t count = vertices_.positions.size();
    std::vector<mat4> blends(count, mat4(0));
    for (int set = 0;; ++set) {
        const Floats joints = attribute(primitive, fmt::format("JOINTS_{}", set), count);
        const Floats weights = attribute(primitive, fmt::format("WEIGHTS_{}", set), count);
        if (joints.numbers.empty() || weights.numbers.empty()) break;
        for (size_t i = 0; i < 4 * count; ++i) {
            const float joint = joints.at(i / 4)[static_cast<int>(i % 4)];
            const float weight = weights.at(i / 4)[static_cast<int>(i % 4)];
            if (weight == 0) continue;
            if (!(joint >= 0 && joint < static_cast<float>(pose_.joints.size()))) {
                primitive.fail(fmt::format("vertex {} names joint {}, but its skin has only {}", i / 4, joint,
                                           pose_.joints.size()));
            }
            blends[i / 4] += weight * pose_.joints[static_cast<size_t>(joint)];
        }
    }
    for (size_t i = 0; i < count; ++i) {
        const float total = blends[i][3][3];  // of the weights, which quantising leaves a little off 1
        const mat4 blend = total > 0 ? blends[i] / total : pose_.joints[0];
        vertices_.positions[i] = transformPoint(blend, vertices_.positions[i]);
        if (!vertices_.normals.empty()) vertices_.normals[i] = vertices_.normals[i] * glm::inverse(mat3(blend));
        if (!vertices_.tangents.empty())
            vertices_.tangents[i] = {mat3(blend) * vec3(vertices_.tangents[i]), vertices_.tangents[i].w};
    }
}

Mesh PrimitiveReader::assemble(const JsonNode& primitive, std::vector<uint> indices) {
    std::vector<uint> used;
    for (uint& index : indices) {
        if (index >= renumbered_.size())
            primitive["indices"].fail(
                fmt::format("they name vertex {}, but there are only {}", index, renumbered_.size()));
        if (renumbered_[index] == unused) {
            renumbered_[index] = static_cast<uint>(used.size());
            used.push_back(index);
        }
        index = renumbered_[index];
    }
    for (const uint index : used) renumbered_[index] = unused;
    Mesh mesh = selectVertices(vertices_, used);
    const JsonNode imported = primitive["extensions"][importerExtension];
    if (const size_t corners = imported["corners"].integerOr(3); corners != 3) {
        for (size_t i = 0; corners > 3 && i + corners <= indices.size(); i += corners)
            addPolygon(mesh, std::span(indices).subspan(i, corners));
        return mesh;
    }
    if (const JsonNode polygons = imported["polygons"]) {
        std::span<const uint> rest = indices;
        for (const uint corners : readIndices(document_, polygons)) {
            if (corners > rest.size()) polygons.fail("they have more corners than there are indices");
            addPolygon(mesh, rest.first(corners));
            rest = rest.subspan(corners);
        }
        return mesh;
    }
    // Draco gives whole triangles, also of a strip.
    const bool isList = static_cast<bool>(primitive["extensions"]["KHR_draco_mesh_compression"]);
    mesh.triangles = trianglesOf(indices, isList ? std::uint64_t{Triangles} : primitive["mode"].integerOr(Triangles));
    return mesh;
}

Mesh PrimitiveReader::read(const JsonNode& primitive, const Pose& pose) {
    const bool isCompressed = static_cast<bool>(primitive["extensions"]["KHR_draco_mesh_compression"]);
    draco_ = isCompressed ? decodeDraco(document_, primitive) : DracoPrimitive();
    const Json identity = {primitive["attributes"].json(), primitive["targets"] ? primitive["targets"].json() : Json()};
    if (isCompressed || identity != verticesOf_ || pose != pose_) {
        pose_ = pose;
        readVertices(primitive);
    }
    verticesOf_ = isCompressed ? Json() : identity;
    if (vertices_.positions.empty()) return {};

    if (isCompressed) return assemble(primitive, std::move(draco_.indices));
    if (primitive["indices"]) return assemble(primitive, readIndices(document_, primitive["indices"]));
    std::vector<uint> inOrder(vertices_.positions.size());
    std::iota(inOrder.begin(), inOrder.end(), 0);
    return assemble(primitive, std::move(inOrder));
}

}  // namespace lucida::gltf
