#include "io/scene/assignment.h"
#include "io/scene/scene_reader.h"
#include "io/scene/scene_writer.h"
#include "library/scene_state.h"

namespace lucida {
namespace {

template <class Vector, class Number>
std::vector<Vector> triplesOf(const std::vector<Number>& numbers, const char* name) {
    if (numbers.size() % 3 != 0) throw Error("a mesh's {} come in threes, and there are {}", name, numbers.size());
    std::vector<Vector> triples(numbers.size() / 3);
    for (size_t i = 0; i < triples.size(); ++i) triples[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
    return triples;
}

}  // namespace

const char* version() {
    return LUCIDA_VERSION;
}

SceneDescription::SceneDescription() : state_(std::make_unique<State>()) {
    state_->document = {{"version", sceneVersion}};
    state_->folder = std::filesystem::current_path();
}

SceneDescription::SceneDescription(SceneDescription&&) noexcept = default;
SceneDescription& SceneDescription::operator=(SceneDescription&&) noexcept = default;
SceneDescription::~SceneDescription() = default;

SceneDescription SceneDescription::load(const std::string& file) {
    SceneDescription description;
    State& state = *description.state_;
    state.document = Json::parse(sceneText(loadScene(file, {}, state.assets), state.folder));
    return description;
}

SceneDescription SceneDescription::parse(const std::string& json, const std::string& folder) {
    SceneDescription description;
    description.state_->document = parseJson(json, RepeatedKeys::Refuse);
    description.state_->folder = std::filesystem::absolute(pathFromUtf8(folder));
    return description;
}

void SceneDescription::set(const std::string& key, const std::string& value) {
    within(key, [&] { assign(state_->document, key + "=" + value); });
}

int SceneDescription::State::append(const char* list, const std::string& json) {
    const size_t index = JsonNode(document)[list].size();
    document[list].push_back(parseJson(json, RepeatedKeys::Refuse));
    return static_cast<int>(index);
}

int SceneDescription::addObject(const std::string& json) {
    return state_->append("objects", json);
}

int SceneDescription::addLight(const std::string& json) {
    return state_->append("lights", json);
}

int SceneDescription::addMesh(const std::vector<float>& positions, const std::vector<std::uint32_t>& indices,
                              const std::vector<float>& normals) {
    Mesh mesh{.positions = triplesOf<vec3>(positions, "positions"),
              .normals = triplesOf<vec3>(normals, "normals"),
              .triangles = triplesOf<uvec3>(indices, "indices")};
    checkModelSize(mesh.triangles.size(), mesh.positions.size());
    if (!normals.empty() && normals.size() != positions.size()) throw Error("a mesh needs a normal for each position");
    for (const uint index : indices) {
        if (index >= mesh.positions.size())
            throw Error("a mesh of {} vertices has no vertex {}", mesh.positions.size(), index);
    }
    return addObject(Json{{"file", state_->assets.adopt(modelOf(std::move(mesh)))}}.dump());
}

}  // namespace lucida
