#include "scene/scene.h"

#include <glm/gtc/matrix_transform.hpp>

namespace lucida {

glm::dmat4 Object::worldFromObject() const {
    // In double precision a quarter turn leaves nothing that a float could see.
    glm::dmat4 m = glm::translate(glm::dmat4(1), translate.exact());
    for (const int axis : {2, 1, 0}) m = glm::rotate(m, glm::radians(double{rotate[axis]}), glm::dmat3(1)[axis]);
    m = glm::scale(m, glm::dvec3(scale));
    if (upAxis == UpAxis::Z) m *= glm::dmat4(glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0));
    return m;
}

Scene tracedPart(Scene scene) {
    scene.film.display = {};
    scene.still = {};
    scene.views.clear();
    return scene;
}

}  // namespace lucida
