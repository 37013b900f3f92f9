#include "pack/motion.h"

#include <glm/gtc/matrix_transform.hpp>

namespace lucida {
namespace {

// The axes are sheared and stretched so that the middle of a shifted picture lies along the third.
glm::dmat4 worldFromView(const Scene& scene) {
    const Camera camera = plainCamera(scene.camera, scene.film.size());
    const glm::dmat3 axes = camera.axes();
    const glm::dvec3 right = axes[0] * double{camera.pixelAspect};
    const glm::dvec3 shift = 2.0 * (right * double{camera.shift.x} + axes[1] * double{camera.shift.y});
    const glm::dvec2 lens = packLens(scene);
    return {{right, 0}, {-axes[1], 0}, {axes[2] + shift * lens.x, 0}, {camera.position.exact() + shift * lens.y, 1}};
}

glm::dmat4 worldFromSky(const Sky& sky) {
    return glm::rotate(glm::dmat4(1), glm::radians<double>(sky.rotation), {0, 1, 0});
}

glm::dmat4 worldFromShape(const Object& object) {
    return glm::translate(object.worldFromObject(), object.point.exact());
}

}  // namespace

std::vector<vec4> packMotion(const Scene& past, const Scene& present) {
    const glm::dmat4 intoPastView = glm::inverse(worldFromView(past));
    const glm::dmat4 fromView = worldFromView(present);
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

vec2 packLens(const Scene& scene) {
    const Camera camera = plainCamera(scene.camera, scene.film.size());
    return camera.projection == Projection::Orthographic ? vec2(0, camera.halfHeight())
                                                         : vec2(camera.halfHeight() / camera.distance(), 0);
}

}  // namespace lucida
