#include "io/model/gltf/imported_cage.h"

#include <numeric>

#include "io/model/gltf/accessor.h"
#include "io/scene/field_json.h"

namespace lucida::gltf {

Cage readCage(Document& document, const JsonNode& node, const Mesh& vertices, const std::vector<uint>& materials,
              vec3 origin) {
    constexpr auto linearUvs = spelt("none", "cornersonly", "cornersplus1", "cornersplus2", "boundaries", "all");
    Cage cage{.vertices = vertices,
              .points = readIndices(document, node["points"]),
              .cornerCounts = readIndices(document, node["polygons"]),
              .corners = readIndices(document, node["indices"]),
              .isLoop = node["scheme"].string() == "loop",
              .hasSharpCorners = node["boundary"].string() != "edgeOnly",
              .linearUvs = static_cast<int>(readChoice(node["linearUvs"], linearUvs))};
    for (vec3& position : cage.vertices.positions) position -= origin;
    for (const uint primitive : readIndices(document, node["primitives"]))
        cage.materials.push_back(primitive < materials.size() ? materials[primitive] : Cage::hole);
    const size_t count = vertices.positions.size();
    const auto isVertex = [&](uint index) { return index < count; };
    if (cage.points.size() != count || cage.materials.size() != cage.cornerCounts.size() ||
        std::reduce(cage.cornerCounts.begin(), cage.cornerCounts.end(), size_t{0}) != cage.corners.size() ||
        !std::ranges::all_of(cage.corners, isVertex))
        node.fail("its lists do not agree");
    const auto point = [](const JsonNode& number) {
        return static_cast<uint>(number.exactOr(0) < 0 ? ~0U : number.integer());
    };
    for (const JsonNode& crease : node["creases"].items())
        cage.creases.push_back({{point(crease.item(0)), point(crease.item(1))}, crease.item(2).numberOr(0)});
    for (const JsonNode& corner : node["corners"].items())
        cage.creases.push_back({uvec2(point(corner.item(0))), corner.item(1).numberOr(0)});
    return cage;
}

}  // namespace lucida::gltf
