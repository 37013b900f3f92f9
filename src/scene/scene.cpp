#include "scene/scene.h"

#include <glm/gtc/matrix_transform.hpp>

#include "scene/light_groups.h"

namespace lucida {

// In double precision a quarter turn leaves nothing that a float could see.
glm::dmat4 placed(vec3 scale, vec3 degrees, glm::dvec3 translation) {
    glm::dmat4 m = glm::translate(glm::dmat4(1), translation);
    for (const int axis : {2, 1, 0}) m = glm::rotate(m, glm::radians(double{degrees[axis]}), glm::dmat3(1)[axis]);
    return glm::scale(m, glm::dvec3(scale));
}

glm::dmat4 Object::frameFromObject() const {
    return upAxis == UpAxis::Z ? glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : glm::dmat3(1);
}

mat3 Label::axes() const {
    const vec3 top = normalizeOrZero(up);
    const vec3 radial = vec3(position) - glm::dot(vec3(position), top) * top;
    const bool wraps = projection == LabelProjection::Cylindrical && radial != vec3(0);
    const mat3 view = axesLookingAlong(normalizeOrZero(wraps ? -radial : direction), up);
    return {view[0], view[1], -view[2]};
}

Scene tracedPart(Scene scene) {
    // A mix of the sky alone is the one thing that asks for groups where no light names any.
    const bool hadGroups = !lightGroupsOf(scene).empty();
    scene.film.mix.clear();
    if (hadGroups && lightGroupsOf(scene).empty()) scene.film.mix[std::string(skyGroup)] = Color(1);
    scene.film.display = {};
    scene.still = {};
    scene.views.clear();
    scene.looks.clear();
    return scene;
}

bool Scene::operator==(const Scene& other) const = default;

}  // namespace lucida
