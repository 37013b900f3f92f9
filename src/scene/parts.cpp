#include "scene/parts.h"

#include <glm/gtc/matrix_transform.hpp>
#include <unordered_map>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace lucida {
namespace {

bool pathEndsIn(const Model& model, uint part, std::string_view path) {
    for (; part != Model::noPart && path.ends_with(model.parts[part].name); part = model.parts[part].parent) {
        path.remove_suffix(model.parts[part].name.size());
        if (path.empty() || (path == "/" && model.parts[part].parent == Model::noPart)) return true;
        if (!path.ends_with('/')) break;
        path.remove_suffix(1);
    }
    return false;
}

// Returns a mesh with only the given triangles and the vertices that they use. `copies` is scratch space with an entry
// for each vertex of `whole`. All entries must be empty on entry, and are empty again on return.
Mesh subset(const Mesh& whole, const std::vector<uint>& triangles, std::vector<std::optional<uint>>& copies) {
    std::vector<uint> vertices;
    std::vector<uvec3> corners;
    for (const uint triangle : triangles) {
        uvec3& indices = corners.emplace_back(whole.triangles[triangle]);
        for (int i = 0; i < 3; ++i) {
            std::optional<uint>& copy = copies[indices[i]];
            if (!copy) {
                copy = static_cast<uint>(vertices.size());
                vertices.push_back(indices[i]);
            }
            indices[i] = *copy;
        }
    }
    for (const uint vertex : vertices) copies[vertex].reset();
    Mesh mesh = selectVertices(whole, vertices);
    mesh.triangles = std::move(corners);
    for (const uint triangle : triangles) mesh.materials.push_back(whole.materialOf(triangle));
    finishMesh(mesh);
    return mesh;
}

}  // namespace

void finishParts(std::vector<Model::Part>& parts) {
    constexpr size_t longestKey = 512;
    std::map<std::pair<uint, std::string>, int> siblings;
    std::unordered_map<std::string, int> counts;
    for (Model::Part& part : parts) {
        for (const std::string given = part.name; siblings.contains({part.parent, part.name});)
            part.name = fmt::format("{} ({})", given, ++siblings[{part.parent, given}]);
        siblings[{part.parent, part.name}] = 1;
        ++counts[part.name];
    }
    for (uint i = 0; i < parts.size(); ++i) {
        Model::Part& part = parts[i];
        const bool needsPath = counts[part.name] > 1 && part.parent != Model::noPart;
        part.key = !needsPath                                   ? part.name
                   : parts[part.parent].key.size() > longestKey ? fmt::format("{} #{}", part.name, i)
                                                                : parts[part.parent].key + "/" + part.name;
        part.end = i + 1;
    }
    for (size_t i = parts.size(); i-- > 0;) {
        if (const uint parent = parts[i].parent; parent != Model::noPart)
            parts[parent].end = std::max(parts[parent].end, parts[i].end);
    }
}

uint findPart(const Model& model, std::string_view name) {
    if (const auto keyed = std::ranges::find(model.parts, name, &Model::Part::key); keyed != model.parts.end())
        return static_cast<uint>(keyed - model.parts.begin());
    std::vector<std::string_view> keys;
    std::vector<uint> found;
    for (uint i = 0; i < model.parts.size(); ++i) {
        keys.emplace_back(model.parts[i].key);
        if (pathEndsIn(model, i, name)) found.push_back(i);
    }
    if (found.empty()) throw Error("the model has no such part; {}", alternatives(name, keys));
    if (found.size() == 1) return found[0];
    throw Error(R"({} parts have this name; give a path, such as "{}" or "{}")", found.size(), keys[found[0]],
                keys[found[1]]);
}

Model splitByParts(Model model) {
    for (const Model::Piece& piece : std::exchange(model.pieces, {})) {
        const Mesh& whole = *piece.mesh;
        if (whole.parts.empty()) model.pieces.push_back(piece);
        std::map<uint, std::vector<uint>> triangles;
        for (uint i = 0; i < whole.parts.size(); ++i) triangles[whole.parts[i]].push_back(i);
        std::vector<std::optional<uint>> copies(whole.parts.empty() ? 0 : whole.positions.size());
        for (const auto& [part, own] : triangles)
            model.pieces.push_back({std::make_shared<Mesh>(subset(whole, own, copies)), piece.modelFromMesh, part});
    }
    return model;
}

std::vector<PartState> partStates(const Object& object) {
    if (object.parts.empty()) return {};
    const std::vector<Model::Part>& parts = object.model->parts;
    std::vector<PartState> states(parts.size());
    for (uint i = 0; i < parts.size(); ++i) {
        PartState& state = states[i];
        if (parts[i].parent != Model::noPart) state = states[parts[i].parent];
        const auto found = object.parts.find(parts[i].key);
        if (found == object.parts.end()) continue;
        const PartChange& change = found->second;
        state.changedFromModel *= glm::translate(
            placed(change.scale, change.rotate, change.translate.exact() + parts[i].origin), -parts[i].origin);
        state.hidden |= change.hidden;
        if (!change.material.empty()) state.material = &change.material;
    }
    return states;
}

}  // namespace lucida
