#include "edit/content.h"
#include "io/image/image_reader.h"
#include "io/scene/references.h"
#include "io/scene/scene_reader.h"
#include "io/scene/scene_values.h"
#include "io/scene/scene_writer.h"
#include "library/pixels.h"
#include "library/scene_state.h"
#include "scene/poses.h"

namespace lucida {
namespace {

template <class Vector, class Number>
std::vector<Vector> vectorsOf(const std::vector<Number>& numbers, const char* name) {
    constexpr size_t width = Vector::length();
    if (numbers.size() % width != 0)
        throw Error("a mesh's {} have {} numbers each, and there are {}", name, width, numbers.size());
    std::vector<Vector> vectors(numbers.size() / width);
    for (size_t i = 0; i < numbers.size(); ++i) vectors[i / width][static_cast<int>(i % width)] = numbers[i];
    return vectors;
}

template <class Vector>
std::vector<Vector> attributeOf(const std::vector<float>& numbers, const char* name, size_t vertices) {
    std::vector<Vector> vectors = vectorsOf<Vector>(numbers, name);
    if (!vectors.empty() && vectors.size() != vertices)
        throw Error("a mesh of {} vertices has {} {}", vertices, vectors.size(), name);
    if (!std::ranges::all_of(numbers, [](float each) { return std::isfinite(each); }))
        throw Error("a mesh's {} are not all finite", name);
    return vectors;
}

template <class Channel>
Raster<glm::vec<4, Channel>> rasterOf(const Pixels<Channel>& image) {
    checkImageSize(image.width, image.height);
    if (image.rgba.size() != size_t{4} * image.width * image.height)
        throw Error("an image of {} x {} pixels has {} numbers, and not four for each", image.width, image.height,
                    image.rgba.size());
    Raster<glm::vec<4, Channel>> raster(image.width, image.height);
    std::memcpy(raster.pixels.data(), image.rgba.data(), image.rgba.size() * sizeof(Channel));
    return raster;
}

Model modelFromArrays(const MeshArrays& arrays) {
    Mesh mesh{.positions = vectorsOf<vec3>(arrays.positions, "positions"),
              .triangles = vectorsOf<uvec3>(arrays.indices, "triangles")};
    const size_t vertices = mesh.positions.size();
    if (!std::ranges::all_of(arrays.positions, [](float each) { return std::abs(each) <= limits::coordinate; }))
        throw Error("a mesh's positions are not all finite and within {:g}", limits::coordinate);
    checkModelSize(mesh.triangles.size(), vertices);
    mesh.normals = vectorsOf<vec3>(arrays.normals, "normals");
    if (!mesh.normals.empty() && mesh.normals.size() != vertices)
        throw Error("a mesh of {} vertices has {} normals", vertices, mesh.normals.size());
    for (const vec2 uv : attributeOf<vec2>(arrays.uvs, "uvs", vertices)) mesh.uvs[0].emplace_back(uv.x, 1 - uv.y);
    for (const vec3 color : attributeOf<vec3>(arrays.colors, "colors", vertices))
        mesh.colors.emplace_back(glm::clamp(color, 0.0F, 1.0F), 1);
    for (const uint index : arrays.indices) {
        if (index >= vertices) throw Error("a mesh of {} vertices has no vertex {}", vertices, index);
    }
    std::vector<uvec3> given = mesh.triangles;
    Model model = modelOf(std::move(mesh));
    if (model.pieces[0].mesh->degenerate > 0) model.givenTriangles = std::move(given);
    return model;
}

// Any other mistake lies elsewhere in the scene, where a later edit may mend it.
bool isMistakeOf(const Edit& edit, const KeyError& error) {
    const bool isOfOneKey = error.kind() == KeyError::Kind::UnknownKey || error.kind() == KeyError::Kind::BadValue;
    return error.key().startsWith(edit.key) || (isOfOneKey && edit.key.startsWith(error.key()));
}

template <class Channel>
Pixels<Channel> pixelsNamed(const std::string& name) {
    const std::shared_ptr<const TextureImage> image = arrayImage(name);
    const auto* raster = std::get_if<Raster<glm::vec<4, Channel>>>(&image->raster);
    return raster != nullptr ? pixelsOf<Channel>(*raster) : Pixels<Channel>();
}

}  // namespace

const char* version() {
    return LUCIDA_VERSION;
}

void SceneDescription::State::lookAgainAt(const KeyPath& key, Json value) {
    changePaths(value, key, [&](const std::string& file) {
        if (const std::optional<std::string> found = findReference(file, std::filesystem::current_path()))
            assets.lookAgain(*found);
        return file;
    });
}

Edit SceneDescription::State::editOf(const std::string& key, const std::string& value) {
    Edit edit = within(key, [&] { return Edit::parse(KeyPath::parse(key), value); });
    lookAgainAt(edit.key, edit.value);
    return edit;
}

// The id of an object that was removed must not come back, or optical flow would take one object for the other.
void SceneDescription::State::giveFreeId(Json& object) {
    if (!object.is_object()) return;
    if (!object.contains("id")) {
        if (lastId > 0) object["id"] = ++lastId;
        return;
    }
    const auto id = static_cast<int>(JsonNode(object)["id"].integer(1, 1'000'000'000));
    const std::vector<int> ids = draft.objectIds();
    if (const auto taken = std::ranges::find(ids, id); taken != ids.end())
        throw Error("id: objects.{} has the id {} already; give another, or none", taken - ids.begin(), id);
    if (lastId > 0) lastId = std::max(lastId, id);
}

Json SceneDescription::State::itemOf(const std::string& list, const std::string& json) {
    Json item = parseJson(json, RepeatedKeys::Refuse);
    lookAgainAt({{list, "0"}}, item);
    if (list == "objects") giveFreeId(item);
    return item;
}

SceneDescription::SceneDescription() : state_(std::make_unique<State>()) {}
SceneDescription::SceneDescription(const SceneDescription& other) : state_(std::make_unique<State>(*other.state_)) {}
SceneDescription& SceneDescription::operator=(const SceneDescription& other) {
    return *this = SceneDescription(other);
}
SceneDescription::SceneDescription(SceneDescription&&) noexcept = default;
SceneDescription& SceneDescription::operator=(SceneDescription&&) noexcept = default;
SceneDescription::~SceneDescription() = default;

// The draft is made from the finished scene, so what the file leaves open, such as its camera, is settled now.
SceneDescription SceneDescription::load(const std::string& file) {
    SceneDescription description;
    State& state = *description.state_;
    state.draft = {loadScene(file, {}, state.assets), state.assets};
    return description;
}

SceneDescription SceneDescription::parse(const std::string& json, const std::string& folder) {
    SceneDescription description;
    State& state = *description.state_;
    state.draft = {parseJson(json, RepeatedKeys::Refuse), std::filesystem::absolute(pathFromUtf8(folder)),
                   state.assets};
    return description;
}

void SceneDescription::set(const std::string& key, const std::string& value) {
    state_->draft.apply(state_->editOf(key, value));
}

void SceneDescription::setChecked(const std::string& key, const std::string& value) {
    const Edit edit = state_->editOf(key, value);
    SceneDraft changed = state_->draft;
    changed.apply(edit);
    try {
        changed.scene();
    } catch (const KeyError& error) {
        if (isMistakeOf(edit, error)) throw;
    }
    state_->draft = std::move(changed);
}

std::string SceneDescription::get(const std::string& key) const {
    return valueOfKey(state_->draft.scene(), KeyPath::parse(key));
}

int SceneDescription::addObject(const std::string& json) {
    return static_cast<int>(state_->draft.append("objects", state_->itemOf("objects", json)));
}

int SceneDescription::addLight(const std::string& json) {
    return static_cast<int>(state_->draft.append("lights", state_->itemOf("lights", json)));
}

int SceneDescription::addMesh(const std::vector<float>& positions, const std::vector<std::uint32_t>& indices,
                              const std::vector<float>& normals) {
    const auto [name, hold] = adoptArrays(modelFromArrays({positions, indices, normals}));
    return addObject(Json{{"file", name}}.dump());
}

int SceneDescription::addChecked(const std::string& list, const std::string& json) {
    return static_cast<int>(state_->draft.appendChecked(list, state_->itemOf(list, json)));
}

std::shared_ptr<const void> SceneDescription::release(const std::string& name) {
    AssetHold hold = findArrays(name);
    state_->added.erase(name);
    return hold;
}

std::string SceneDescription::addModel(const MeshArrays& arrays) {
    return state_->keep(adoptArrays(modelFromArrays(arrays)));
}

std::string SceneDescription::addImage(const Pixels<std::uint8_t>& image) {
    return state_->keep(adoptArrays(TextureImage{rasterOf(image)}));
}

std::string SceneDescription::addImage(const Pixels<float>& image) {
    if (!std::ranges::all_of(image.rgba, [](float each) { return each >= 0 && std::isfinite(each); }))
        throw Error("an image has numbers that are negative or not finite");
    return state_->keep(adoptArrays(TextureImage{rasterOf(image)}));
}

MeshArrays SceneDescription::meshNamed(const std::string& name) {
    const std::shared_ptr<const Model> model = arrayModel(name);
    const Model::Piece& piece = model->pieces[0];
    MeshArrays arrays;
    for (const vec3 position : piece.mesh->positions)
        appendTo(arrays.positions, position + vec3(piece.modelFromMesh[3]));
    for (const uvec3 triangle : trianglesAsGiven(*model)) appendTo(arrays.indices, triangle);
    for (const vec3 normal : piece.mesh->normals) appendTo(arrays.normals, normal);
    for (const vec2 uv : piece.mesh->uvs[0]) appendTo(arrays.uvs, vec2(uv.x, 1 - uv.y));
    for (const vec4 color : piece.mesh->colors) appendTo(arrays.colors, vec3(color));
    return arrays;
}

Pixels<std::uint8_t> SceneDescription::bytesNamed(const std::string& name) {
    return pixelsNamed<std::uint8_t>(name);
}

Pixels<float> SceneDescription::floatsNamed(const std::string& name) {
    return pixelsNamed<float>(name);
}

void SceneDescription::remove(const std::string& list, int index) {
    Scene scene = state_->draft.scene();
    const size_t count = list == "objects" ? scene.objects.size() : list == "lights" ? scene.lights.size() : 0;
    if (index < 0 || static_cast<size_t>(index) >= count) throw Error("the scene has no {}.{}", excerpt(list), index);
    const std::vector<int> ids = idsOf(scene);
    for (size_t i = 0; list == "objects" && i < ids.size(); ++i) {
        scene.objects[i].id = ids[i];
        state_->lastId = std::max(state_->lastId, ids[i]);
    }
    lucida::remove(scene, index + (list == "objects" ? 0 : scene.objects.size()));
    // A look has only the names of its meshes and images. A draft keeps those alive if it is given the look as keys.
    SceneDraft draft(scene, state_->assets);
    for (const auto& [name, look] : scene.looks) draft.apply({{{"looks", name}}, keysOfItem(scene, {{"looks", name}})});
    state_->draft = std::move(draft);
}

std::vector<int> SceneDescription::objectIds() const {
    return idsOf(state_->draft.scene());
}

std::string SceneDescription::text() const {
    return sceneText(state_->draft.scene(), {});
}

void SceneDescription::save(const std::string& file) const {
    const Path path = pathFromUtf8(file);
    if (!isSceneFile(path)) throw Error("{}: it must end in .json", file);
    checkWritable(path);
    writeFile(path, withArraysAsFiles(sceneText(state_->draft.scene(), folderOf(path)), folderOf(path)));
}

}  // namespace lucida
