#include <glm/gtc/matrix_transform.hpp>

#include <mutex>
#include <utility>

#include "core/progress.h"
#include "io/importer.h"
#include "io/model/gltf/imported_cage.h"
#include "io/model/gltf/materials.h"
#include "io/model/gltf/nodes.h"
#include "io/model/model_reader.h"
#include "io/scene/field_json.h"
#include "scene/fields.h"
#include "scene/parts.h"
#include "scene/shading_frames.h"

namespace lucida {
namespace gltf {
namespace {

// The UV set that a material needs tangents for.
std::optional<int> tangentSetOf(const Material& material) {
    for (const Slot slot : {Slot::Normal, Slot::ClearcoatNormal, Slot::Anisotropy}) {
        if (const auto found = material.textures.find(slot); found != material.textures.end())
            return found->second.uvSet;
    }
    return material.anisotropy > 0 ? std::optional(0) : std::nullopt;
}

// `range` is not read: it is a rasteriser's cut-off, and light does not end.
Light readLight(const JsonNode& node, const glm::dmat4& modelFromNode) {
    if (const JsonNode imported = node["extensions"][importerExtension]) {
        Light light{.type = readEnum<LightType>(imported["type"]), .direction = {0, 0, -1}};
        readClamped(imported["keys"], fieldsOf(light));
        return light.transformed(modelFromNode);
    }
    const std::string& type = node["type"].string();
    Light light{
        .type = type == "directional" ? LightType::Sun
                : type == "spot"      ? LightType::Spot
                                      : LightType::Point,
        .direction = {0, 0, -1},
        .color = node["color"].vectorOr(vec3(1)),
        .intensity = node["intensity"].numberOr(1),
        .innerAngle = glm::degrees(node["spot"]["innerConeAngle"].numberOr(0)),
        .outerAngle = glm::degrees(node["spot"]["outerConeAngle"].numberOr(pi / 4)),
    };
    clampToRanges(fieldsOf(light));
    return light.transformed(modelFromNode);
}

// glTF has no target. It is put as deep as the middle of the model, which is where one wants to orbit and focus.
Model::View readCamera(const JsonNode& node, const glm::dmat4& modelFromNode, const Extent& bounds) {
    Camera camera{.position = glm::dvec3(modelFromNode[3]), .up = normalizeOrZero(modelFromNode[1])};
    const vec3 forward = -normalizeOrZero(modelFromNode[2]);
    const float depth =
        bounds.empty() ? 1 : std::max(glm::dot(bounds.center() - camera.position, forward), bounds.radius() / 2);
    camera.target = camera.position + depth * forward;
    float aspect = node["perspective"]["aspectRatio"].numberOr(0);
    if (const JsonNode orthographic = node["orthographic"]) {
        const vec2 half = glm::abs(vec2(orthographic["xmag"].numberOr(0), orthographic["ymag"].numberOr(1)));
        camera.projection = Projection::Orthographic;
        camera.fov = glm::degrees(2 * std::atan(half.y / depth));
        aspect = half.y > 0 ? half.x / half.y : 0;
    } else {
        camera.fov = glm::degrees(node["perspective"]["yfov"].numberOr(glm::radians(camera.fov)));
    }
    clampToRanges(fieldsOf(camera));
    return {camera, aspect};
}

Extent boundsOf(const Model::Piece& piece) {
    mat4 turn = piece.modelFromMesh;
    turn[3] = {0, 0, 0, 1};
    return Extent::of(piece.mesh->bounds.transformed(turn), glm::dvec3(piece.modelFromMesh[3]));
}

std::optional<Model::Dome> readDome(Document& document) {
    const JsonNode node = document["extensions"][importerExtension]["sky"];
    if (!node) return std::nullopt;
    Sky sky{.color = node["color"].vectorOr(vec3(1)),
            .emission = node["emission"].numberOr(1),
            .rotation = node["rotation"].numberOr(0)};
    clampToRanges(fieldsOf(sky));
    const JsonNode picture = node["bufferView"];
    return Model::Dome{sky.color, sky.emission, sky.rotation,
                       picture ? std::make_shared<std::string>(document.view(picture)) : nullptr};
}

// It can read the model again at another moment, and then keeps the materials and the meshes that have not bent.
class ModelReader {
public:
    ModelReader(Document& document, const std::string& variant, Warnings& warnings)
        : document_(document), warnings_(warnings), materials_(document, warnings) {
        for (const JsonNode& node : document["extensions"]["KHR_materials_variants"]["variants"].items()) {
            if (!variant.empty() && node["name"].string() == variant) variant_ = common_.variants.size();
            common_.variants.push_back(node["name"].string());
        }
        checkSize();
        common_.isImported = static_cast<bool>(document["extensions"][importerExtension]);
        common_.dome = readDome(document);
        common_.animations = listAnimations(document, warnings);
    }

    Model read(Moment moment) {
        const NodeTree tree(document_, std::move(moment));
        const JsonNode nodes = document_["nodes"];
        model_ = common_;
        triangles_ = 0;
        earlierMeshes_ = std::exchange(meshes_, {});
        addParts(tree);
        size_t done = 0;
        for (const size_t node : tree.shown()) {
            reportProgress(++done, 2 * tree.shown().size());
            if (nodes.item(node)["mesh"]) addPieces(tree, node);
        }
        if (nodes.size() == 0) {  // a library of meshes, with no scene
            for (const JsonNode& mesh : document_["meshes"].items()) model_.pieces.push_back(readMesh(mesh, {}));
        }
        Extent bounds;
        for (const Model::Piece& piece : model_.pieces) bounds.grow(boundsOf(piece));
        for (const size_t node : tree.inScene()) addCamera(nodes.item(node), tree.modelFromNode(node), bounds);
        for (const size_t node : tree.shown()) {
            addLight(nodes.item(node), tree.modelFromNode(node));
            model_.partsOfLights.resize(model_.lights.size(), partOfNode_[node]);
        }
        const ProgressStep step(1, 2);
        model_.materials = materials_.finish();
        model_.formerNames = materials_.formerNames();
        return std::move(model_);
    }

private:
    struct PosedMesh {
        Pose pose;
        Model::Piece piece;
    };
    // By mesh, skin and morph weights.
    using Meshes = std::map<std::tuple<size_t, std::optional<size_t>, std::vector<float>>, PosedMesh>;

    // From the counts alone, before anything is decoded.
    void checkSize() const {
        std::uint64_t triangles = 0;
        for (const JsonNode& mesh : document_["meshes"].items()) {
            for (const JsonNode& primitive : mesh["primitives"].items()) {
                const JsonNode corners =
                    primitive["indices"] ? primitive["indices"] : primitive["attributes"]["POSITION"];
                if (corners && hasSurface(primitive))
                    triangles += corners.lookUpIn(document_["accessors"])["count"].integer() / 3;
                checkModelSize(triangles, 0);
            }
        }
    }

    JsonNode materialOf(const JsonNode& primitive) const {
        for (const JsonNode& mapping : primitive["extensions"]["KHR_materials_variants"]["mappings"].items()) {
            for (const JsonNode& variant : mapping["variants"].items()) {
                if (variant.integer() == variant_) return mapping["material"];
            }
        }
        return primitive["material"];
    }

    Model::Piece readMesh(const JsonNode& node, const Pose& pose) {
        Mesh mesh;
        std::vector<uint> materials;  // of the primitives
        for (const JsonNode& primitive : node["primitives"].items()) {
            if (!hasSurface(primitive)) {
                warnings_.emplace_back("its points and lines are not rendered");
                continue;
            }
            Mesh part = primitives_.read(primitive, pose);
            const uint material = materials_.use(materialOf(primitive), !part.colors.empty());
            materials.push_back(material);
            part.materials.assign(part.triangles.size(), material);
            if (const auto uvSet = tangentSetOf(materials_.at(material)); uvSet && part.tangents.empty())
                deriveTangents(part, *uvSet);
            checkModelSize(triangles_ += part.triangles.size(), 0);
            appendMesh(mesh, part);
        }
        finishMesh(mesh);
        const glm::dvec3 place = recentre(mesh);
        if (const JsonNode cage = node["extensions"][importerExtension]["cage"]; cage && !materials.empty())
            mesh.cage = std::make_shared<Cage>(readCage(document_, cage, primitives_.vertices(), materials, place));
        return {std::make_shared<Mesh>(std::move(mesh)), glm::translate(glm::dmat4(1), place)};
    }

    void addParts(const NodeTree& tree) {
        const JsonNode nodes = document_["nodes"];
        partOfNode_.assign(nodes.size(), Model::noPart);  // until a node is reached, its parent's
        for (const size_t index : tree.shown()) {
            const JsonNode node = nodes.item(index);
            std::string name = node["name"].stringOr("");
            if (name.empty() && node["mesh"]) name = node["mesh"].lookUpIn(document_["meshes"])["name"].stringOr("");
            const auto part = static_cast<uint>(model_.parts.size());
            model_.parts.push_back({name.empty() ? fmt::format("node {}", index) : name,
                                    std::exchange(partOfNode_[index], part), tree.modelFromNode(index)[3]});
            for (const JsonNode& child : node["children"].items()) {
                if (uint& above = partOfNode_[child.integer()]; above == Model::noPart) above = part;
            }
        }
        finishParts(model_.parts);
    }

    void addPieces(const NodeTree& tree, size_t index) {
        const JsonNode node = document_["nodes"].item(index);
        const JsonNode mesh = node["mesh"].lookUpIn(document_["meshes"]);
        const Pose pose = tree.poseOf(index);
        const std::optional<size_t> skin = node["skin"] ? std::optional(node["skin"].integer()) : std::nullopt;
        const Meshes::key_type key{node["mesh"].integer(), skin, pose.morphWeights};
        PosedMesh& posed = meshes_.try_emplace(key, earlierMeshes_[key]).first->second;
        if (!posed.piece.mesh || posed.pose != pose) posed = {pose, readMesh(mesh, pose)};
        for (const glm::dmat4& place : tree.placesOf(index))
            model_.pieces.push_back({posed.piece.mesh, place * posed.piece.modelFromMesh, partOfNode_[index]});
    }

    // KHR_node_visibility hides meshes and lights, but no camera.
    void addCamera(const JsonNode& node, const glm::dmat4& transform, const Extent& bounds) {
        if (!node["camera"]) return;
        const Model::View view = readCamera(node["camera"].lookUpIn(document_["cameras"]), transform, bounds);
        if (std::isnormal(view.camera.distance()) && view.camera.up != vec3(0)) model_.cameras.push_back(view);
    }

    void addLight(const JsonNode& node, const glm::dmat4& transform) {
        if (const JsonNode index = node["extensions"]["KHR_lights_punctual"]["light"]) {
            const Light light =
                readLight(index.lookUpIn(document_["extensions"]["KHR_lights_punctual"]["lights"]), transform);
            if (isFinite(light.position) && (light.type == LightType::Point || light.direction != vec3(0)))
                model_.lights.push_back(light);
        }
    }

    Document& document_;
    Warnings& warnings_;
    PrimitiveReader primitives_{document_};
    MaterialReader materials_;
    std::optional<size_t> variant_;
    std::vector<uint> partOfNode_;
    Meshes meshes_;
    Meshes earlierMeshes_;
    std::uint64_t triangles_ = 0;
    Model common_;  // to all moments
    Model model_;
};

// It stays open for as long as its model can be posed.
class File {
public:
    File(std::string bytes, const Path& path, const std::string& variant)
        : bytes_(std::move(bytes)), document_(bytes_, path, warnings_), reader_(document_, variant, warnings_) {}

    static Model modelOf(const std::shared_ptr<File>& file, Warnings& warnings) {
        Model model = file->reader_.read({});
        std::ranges::move(file->warnings_, std::back_inserter(warnings));
        if (!model.animations.empty()) model.posed = std::bind_front(&File::posed, file);
        return model;
    }

private:
    Model posed(size_t animation, float seconds) {
        const std::scoped_lock lock(mutex_);
        warnings_.clear();  // they have been given
        const auto animations = document_["animations"].items();
        Moment moment;
        for (size_t i = 0; i < animations.size(); ++i) {
            if (animation == i || animation == animations.size())
                moment.merge(momentOf(document_, animations[i], seconds));
        }
        return reader_.read(moment);
    }

    std::string bytes_;
    Warnings warnings_;
    Document document_;
    ModelReader reader_;
    std::mutex mutex_;
};

}  // namespace
}  // namespace gltf

Model parseGltf(std::string bytes, const Path& path, const std::string& variant, Warnings& warnings) {
    return gltf::File::modelOf(std::make_shared<gltf::File>(std::move(bytes), path, variant), warnings);
}

}  // namespace lucida
