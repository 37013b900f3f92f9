#include "pack/motion.h"

#include <glm/gtc/matrix_transform.hpp>

namespace lucida {
namespace {

glm::dmat4 worldFromView(const Camera& camera) {
    const glm::dmat3 axes = camera.axes();
    return {{axes[0], 0}, {-axes[1], 0}, {axes[2], 0}, {camera.position.exact(), 1}};
}

glm::dmat4 worldFromSky(const Sky& sky) {
    return glm::rotate(glm::dmat4(1), glm::radians<double>(sky.rotation), {0, 1, 0});
}

glm::dmat4 worldFromShape(const Object& object) {
    return glm::translate(object.worldFromObject(), object.point.exact());
}

}  // namespace

std::vector<vec4> packMotion(const Scene& past, const Scene& present) {
    const glm::dmat4 intoPastView = glm::inverse(worldFromView(past.camera));
    const glm::dmat4 fromView = worldFromView(present.camera);
    std::vector<vec4> rows;
    const auto add = [&](const glm::dmat4& before, const glm::dmat4& now) {
        const bool hasMoved = before != now && glm::determinant(now) != 0;
        const mat4 transposed =
            glm::transpose(intoPastView * (hasMoved ? before * glm::inverse(now) * fromView : fromView));
        rows.insert(rows.end(), {transposed[0], transposed[1], transposed[2]});
    };
    add(worldFromSky(past.sky), worldFromSky(present.sky));
    // If objects have come or gone, their places in the list no longer tell which is which.
    const size_t matched = past.objects.size() == present.objects.size() ? present.objects.size() : 0;
    for (size_t i = 0; i < matched; ++i) add(worldFromShape(past.objects[i]), worldFromShape(present.objects[i]));
    add(glm::dmat4(1), glm::dmat4(1));  // for all other owners
    return rows;
}

vec2 packLens(const Camera& camera) {
    return camera.projection == Projection::Orthographic ? vec2(0, camera.halfHeight())
                                                         : vec2(camera.halfHeight() / camera.distance(), 0);
}

}  // namespace lucida
