#include "scene/product.h"

#include "scene/layout.h"
#include "scene/poses.h"

namespace lucida {

bool isOfSet(const Scene& scene, const Object& object) {
    if (object.shadowCatcher || object.shape == Shape::Plane || object.file == sweepFile) return true;
    if (object.shape != Shape::Quad) return false;
    const mat3 turn(object.worldFromObject());
    if (std::abs(normalizeOrZero(glm::cross(turn * object.u, turn * object.v)).y) > 0.999F) return true;
    const auto found = scene.materials.find(object.material);
    return found != scene.materials.end() && (found->second.hidesFromCamera || found->second.emission != vec3(0));
}

Extent productBounds(const Scene& scene) {
    Scene product{.camera = scene.camera, .materials = scene.materials, .objects = scene.objects};
    std::erase_if(product.objects, [&](const Object& object) { return isOfSet(scene, object); });
    const Extent bounds = boundsOf(product);
    const vec3 reach(scene.camera.halfHeight() / 2);
    return bounds.empty() ? Extent::of({-reach, reach}, scene.camera.target) : bounds;
}

void spinProduct(Scene& scene, const Point& pivot, float degrees) {
    const glm::dmat3 turn(placed(vec3(1), {0, degrees, 0}, {}));
    for (Object& object : scene.objects) {
        if (isOfSet(scene, object)) continue;
        object.rotate = degreesOf(turn * glm::dmat3(placed(vec3(1), object.rotate, {})));
        object.translate = pivot.exact() + turn * (object.translate.exact() - pivot.exact());
    }
}

}  // namespace lucida
