#include "scene/limit_surface.h"

#include "core/error.h"
#include "core/progress.h"

#if LUCIDA_HAS_OPENSUBDIV
#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <bit>
#include <span>

namespace lucida {
namespace {

namespace Far = OpenSubdiv::Far;
namespace Sdc = OpenSubdiv::Sdc;

// What OpenSubdiv can take weighted sums of.
template <class Value>
struct Weighted {
    Value value{0};

    void Clear() { value = Value(0); }  // NOLINT(readability-identifier-naming): OpenSubdiv calls these two.
    void AddWithWeight(const Weighted& other, float weight) { value += weight * other.value; }  // NOLINT
};
using Positions = std::vector<Weighted<vec3>>;
using Seamed = std::vector<Weighted<glm::mat2x4>>;  // both UV sets and the colour, which may jump at an edge

// A cage as OpenSubdiv takes it.
struct Controls {
    Positions positions;
    Seamed values;
    std::vector<int> counts;
    std::vector<int> points;
    std::vector<int> valueIndices;
    std::vector<uint> polygons;   // for each face, its place in the cage
    std::map<uint, int> numbers;  // of the cage's points
};

Controls controlsOf(const Cage& cage) {
    const Mesh& from = cage.vertices;
    Controls controls;
    std::map<std::pair<int, std::array<float, 8>>, int> known;
    const uint* corner = cage.corners.data();
    for (uint polygon = 0; polygon < cage.cornerCounts.size(); corner += cage.cornerCounts[polygon++]) {
        if (cage.cornerCounts[polygon] < 3) continue;
        controls.polygons.push_back(polygon);
        controls.counts.push_back(static_cast<int>(cage.cornerCounts[polygon]));
        for (const uint vertex : std::span(corner, cage.cornerCounts[polygon])) {
            const auto [point, isNewPoint] =
                controls.numbers.try_emplace(cage.points[vertex], controls.positions.size());
            if (isNewPoint) controls.positions.push_back({from.positions[vertex]});
            const auto uv = [&](int set) { return from.uvs[set].empty() ? vec2(0) : from.uvs[set][vertex]; };
            glm::mat2x4 value(vec4(uv(0), uv(1)), from.colors.empty() ? vec4(1) : from.colors[vertex]);
            for (int i = 0; i < 2; ++i) value[i] = glm::mix(value[i], vec4(0), glm::isnan(value[i]));
            const auto [index, isNewValue] =
                known.try_emplace({point->second, std::bit_cast<std::array<float, 8>>(value)}, controls.values.size());
            if (isNewValue) controls.values.push_back({value});
            controls.points.push_back(point->second);
            controls.valueIndices.push_back(index->second);
        }
    }
    return controls;
}

std::unique_ptr<Far::TopologyRefiner> refinerOf(const Cage& cage, const Controls& controls) {
    std::array<std::vector<int>, 2> sharpPoints;  // of edges, and of corners
    std::array<std::vector<float>, 2> sharpnesses;
    for (const auto& [ends, sharpness] : cage.creases) {
        if (!controls.numbers.contains(ends.x) || !controls.numbers.contains(ends.y)) continue;
        const int kind = ends.x == ends.y ? 1 : 0;
        for (int i = 0; i < 2 - kind; ++i) sharpPoints[kind].push_back(controls.numbers.at(ends[i]));
        sharpnesses[kind].push_back(std::clamp(sharpness, 0.0F, 10.0F));
    }
    Far::TopologyDescriptor::FVarChannel channel;
    channel.numValues = static_cast<int>(controls.values.size());
    channel.valueIndices = controls.valueIndices.data();
    Far::TopologyDescriptor topology;
    topology.numVertices = static_cast<int>(controls.positions.size());
    topology.numFaces = static_cast<int>(controls.counts.size());
    topology.numVertsPerFace = controls.counts.data();
    topology.vertIndicesPerFace = controls.points.data();
    topology.numCreases = static_cast<int>(sharpnesses[0].size());
    topology.creaseVertexIndexPairs = sharpPoints[0].data();
    topology.creaseWeights = sharpnesses[0].data();
    topology.numCorners = static_cast<int>(sharpnesses[1].size());
    topology.cornerVertexIndices = sharpPoints[1].data();
    topology.cornerWeights = sharpnesses[1].data();
    topology.numFVarChannels = 1;
    topology.fvarChannels = &channel;

    Sdc::Options rules;
    rules.SetVtxBoundaryInterpolation(cage.hasSharpCorners ? Sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER
                                                           : Sdc::Options::VTX_BOUNDARY_EDGE_ONLY);
    rules.SetFVarLinearInterpolation(static_cast<Sdc::Options::FVarLinearInterpolation>(cage.linearUvs));
    const bool isLoop = cage.isLoop && std::ranges::all_of(controls.counts, [](int count) { return count == 3; });
    using Factory = Far::TopologyRefinerFactory<Far::TopologyDescriptor>;
    std::unique_ptr<Far::TopologyRefiner> refiner(
        Factory::Create(topology, Factory::Options(isLoop ? Sdc::SCHEME_LOOP : Sdc::SCHEME_CATMARK, rules)));
    if (!refiner) throw Error("one of its meshes cannot be subdivided; set subdivide to 0");
    return refiner;
}

// Replaces the controls with those of the last level.
void refine(const Far::TopologyRefiner& refiner, Controls& controls) {
    const Far::PrimvarRefiner primvars(refiner);
    for (int level = 1; level <= refiner.GetMaxLevel(); ++level) {
        throwIfCancelled();
        Positions positions(refiner.GetLevel(level).GetNumVertices());
        Seamed values(refiner.GetLevel(level).GetNumFVarValues());
        std::vector<uint> polygons(refiner.GetLevel(level).GetNumFaces());
        primvars.Interpolate(level, controls.positions, positions);
        primvars.InterpolateFaceVarying(level, controls.values, values);
        primvars.InterpolateFaceUniform(level, controls.polygons, polygons);
        controls = {.positions = std::move(positions), .values = std::move(values), .polygons = std::move(polygons)};
    }
}

}  // namespace

bool canSubdivide() {
    return true;
}

Mesh limitSurface(const Cage& cage, int levels) {
    // OpenSubdiv would print a line for each crease that is on no edge.
    Far::SetWarningCallback([](const char* /*message*/) {});
    Far::SetErrorCallback([](Far::ErrorType /*type*/, const char* /*message*/) {});
    Controls controls = controlsOf(cage);
    if (controls.counts.empty()) return {};
    const std::unique_ptr<Far::TopologyRefiner> refiner = refinerOf(cage, controls);
    Far::TopologyRefiner::UniformOptions options(levels);
    options.fullTopologyInLastLevel = true;  // the limit needs it
    refiner->RefineUniform(options);
    refine(*refiner, controls);
    const size_t count = controls.positions.size();
    std::array<Positions, 3> limit{Positions(count), Positions(count), Positions(count)};  // with two tangents
    Seamed values(controls.values.size());
    Far::PrimvarRefiner(*refiner).Limit(controls.positions, limit[0], limit[1], limit[2]);
    Far::PrimvarRefiner(*refiner).LimitFaceVarying(controls.values, values);

    Mesh mesh;  // with a vertex for each seamed value, since that belongs to one point
    mesh.positions.resize(values.size());
    mesh.normals.resize(values.size());
    for (const auto& [value] : values) {
        if (!cage.vertices.uvs[0].empty()) mesh.uvs[0].emplace_back(value[0]);
        if (!cage.vertices.uvs[1].empty()) mesh.uvs[1].emplace_back(value[0].z, value[0].w);
        if (!cage.vertices.colors.empty()) mesh.colors.push_back(value[1]);
    }
    const Far::TopologyLevel& last = refiner->GetLevel(levels);
    for (int face = 0; face < last.GetNumFaces(); ++face) {
        const uint polygon = controls.polygons[face];
        const Far::ConstIndexArray corners = last.GetFaceFVarValues(face);
        for (int i = 0; i < corners.size() && cage.materials[polygon] != Cage::hole; ++i) {
            const int point = last.GetFaceVertices(face)[i];
            mesh.positions[corners[i]] = limit[0][point].value;
            if (last.GetVertexRule(point) <= Sdc::Crease::RULE_DART)
                mesh.normals[corners[i]] =
                    normalizeOrZero(areaVector({}, limit[1][point].value, limit[2][point].value));
            if (i < 2) continue;
            mesh.triangles.emplace_back(corners[0], corners[i - 1], corners[i]);
            mesh.materials.push_back(cage.materials[polygon]);
            if (!cage.parts.empty()) mesh.parts.push_back(cage.parts[polygon]);
        }
    }
    return mesh;
}

}  // namespace lucida

#else

bool lucida::canSubdivide() {
    return false;
}

lucida::Mesh lucida::limitSurface(const Cage& /*cage*/, int /*levels*/) {
    throw Error("this build of Lucida has no OpenSubdiv, which subdivide needs");
}

#endif
