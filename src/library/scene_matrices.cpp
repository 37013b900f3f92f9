// The members of SceneDescription that tell and change where things are.
#include <glm/gtc/type_ptr.hpp>

#include "edit/content.h"
#include "library/scene_state.h"
#include "scene/layout.h"
#include "scene/parts.h"
#include "scene/poses.h"

namespace lucida {
namespace {

Matrix rowsOf(const glm::dmat4& matrix) {
    Matrix rows{};
    const glm::dmat4 transposed = glm::transpose(matrix);
    std::copy_n(glm::value_ptr(transposed), rows.size(), rows.begin());
    return rows;
}

glm::dmat4 affineOf(const Matrix& rows) {
    const glm::dmat4 transposed = glm::make_mat4(rows.data());
    if (!std::ranges::all_of(rows, [](double each) { return std::abs(each) <= limits::coordinate; }))
        throw Error("the matrix has numbers that are not finite, or beyond {:g}", limits::coordinate);
    if (glm::distance(transposed[3], glm::dvec4(0, 0, 0, 1)) > 1e-6)
        throw Error("the matrix's last row is not 0, 0, 0, 1; its translation belongs in the last column");
    return glm::transpose(transposed);
}

Json numbersOf(glm::dvec3 vector) {
    return {vector.x, vector.y, vector.z};
}

uint partNamed(const Object& object, const std::string& name) {
    if (name.empty()) return Model::noPart;
    if (!object.model) throw Error("a shape has no parts");
    return within(name, [&] { return findPart(*object.model, name); });
}

double forwardZOf(Convention convention) {
    return convention == Convention::OpenCv ? 1 : -1;
}

}  // namespace

const Object& SceneDescription::State::objectAt(int index) {
    const std::vector<Object>& objects = draft.scene().objects;
    if (index < 0 || index >= std::ssize(objects)) throw Error("the scene has no objects.{}", index);
    return objects[index];
}

std::optional<std::array<double, 6>> SceneDescription::bounds(std::optional<int> object) const {
    if (object) state_->objectAt(*object);
    const Extent box = object ? boundsOf(state_->draft.scene(), *object) : boundsOf(state_->draft.scene());
    if (box.empty()) return std::nullopt;
    return std::array{box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
}

Matrix SceneDescription::matrixOf(int object, const std::string& part) const {
    const Object& own = state_->objectAt(object);
    return rowsOf(PartPoses(own)[partNamed(own, part)]);
}

void SceneDescription::setMatrix(int object, const std::string& part, const Matrix& worldFromObject) {
    const Object& own = state_->objectAt(object);
    const uint index = partNamed(own, part);
    const PartChange change = placementFor(own, index, affineOf(worldFromObject));
    KeyPath key = KeyPath{{"objects"}} / static_cast<size_t>(object);
    if (index != Model::noPart) key = key / "parts" / own.model->parts[index].key;
    state_->draft.apply({key / "scale", numbersOf(vec3(change.scale))});
    state_->draft.apply({key / "rotate", numbersOf(change.rotate)});
    state_->draft.apply({key / "translate", numbersOf(change.translate.exact())});
}

Matrix SceneDescription::cameraMatrix(Convention convention) const {
    const Scene& scene = state_->draft.scene();
    const Camera camera = plainCamera(scene.camera, scene.film.size());
    glm::dmat4 matrix(glm::dmat3(camera.axes()));
    matrix[1] *= -forwardZOf(convention);
    matrix[2] *= forwardZOf(convention);
    matrix[3] = {camera.position.exact(), 1};
    return rowsOf(matrix);
}

void SceneDescription::setCameraMatrix(const Matrix& worldFromCamera, Convention convention) {
    const glm::dmat4 matrix = affineOf(worldFromCamera);
    const glm::dmat3 turn(matrix);
    const glm::dmat3 error = glm::transpose(turn) * turn - glm::dmat3(1);
    if (glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) > 1e-2 || glm::determinant(turn) < 0)
        throw Error("a camera's matrix must only turn and move, and this one scales, shears or mirrors");
    const glm::dvec3 position = matrix[3];
    const double distance = state_->draft.scene().camera.distance();
    const KeyPath camera{{"camera"}};
    state_->draft.apply({camera / "level", false});
    state_->draft.apply({camera / "position", numbersOf(position)});
    state_->draft.apply({camera / "target", numbersOf(position + distance * forwardZOf(convention) * turn[2])});
    state_->draft.apply({camera / "up", numbersOf(-forwardZOf(convention) * turn[1])});
}

std::array<double, 4> SceneDescription::intrinsics() const {
    const Scene& scene = state_->draft.scene();
    const Camera camera = plainCamera(scene.camera, scene.film.size());
    if (camera.projection != Projection::Perspective) throw Error("only a perspective camera has intrinsics");
    const glm::dvec2 size = scene.film.size();
    const double fy = size.y / (2 * double{camera.halfSlope()});
    return {fy / camera.pixelAspect, fy, (size.x - 1) / 2 - camera.shift.x * size.y,
            (size.y - 1) / 2 + camera.shift.y * size.y};
}

}  // namespace lucida
