#include "scene/product.h"

#include "scene/layout.h"
#include "scene/poses.h"

namespace lucida {
namespace {

bool isOfSet(const Scene& scene, const Object& object) {
    if (object.shadowCatcher || object.shape == Shape::Plane || object.file == sweepFile) return true;
    if (object.shape != Shape::Quad) return false;
    const mat3 turn(object.worldFromObject());
    if (std::abs(normalizeOrZero(glm::cross(turn * object.u, turn * object.v)).y) > 0.999F) return true;
    const auto found = scene.materials.find(object.material);
    return found != scene.materials.end() && (found->second.hidesFromCamera || found->second.emission != vec3(0));
}

template <class Belongs>
Extent boundsOfThose(const Scene& scene, const Belongs& belongs) {
    Scene some{.camera = scene.camera, .materials = scene.materials};
    std::ranges::copy_if(scene.objects, std::back_inserter(some.objects), belongs);
    return boundsOf(some);
}

// Tells what is of the product. A quad or a glowing shape is a wall or a lamp if it stands apart from all else.
auto productTest(const Scene& scene) {
    const auto mayBeProp = [&scene](const Object& object) {
        const auto found = scene.materials.find(object.material);
        const bool glows = found != scene.materials.end() && found->second.emission != vec3(0);
        return object.shape == Shape::Quad || (glows && !object.model);
    };
    const auto isOfCore = [&](const Object& object) { return !isOfSet(scene, object) && !mayBeProp(object); };
    const Extent core = std::ranges::any_of(scene.objects, mayBeProp) ? boundsOfThose(scene, isOfCore) : Extent();
    return [&scene, mayBeProp, core](const Object& object) {
        if (isOfSet(scene, object)) return false;
        if (core.empty() || !mayBeProp(object)) return true;
        const Extent own = boundsOf({.camera = scene.camera, .materials = scene.materials, .objects = {object}});
        const vec3 reach = 0.55F * (core.max - core.min) + 0.01F * core.radius();
        return own.empty() || glm::all(glm::lessThan(glm::abs(own.center() - core.center()), reach));
    };
}

}  // namespace

Extent productBounds(const Scene& scene) {
    const Extent bounds = boundsOfThose(scene, productTest(scene));
    const vec3 reach(scene.camera.halfHeight() / 2);
    return bounds.empty() ? Extent::of({-reach, reach}, scene.camera.target) : bounds;
}

void spinProduct(Scene& scene, const Point& pivot, float degrees) {
    const glm::dmat3 turn(placed(vec3(1), {0, degrees, 0}, {}));
    const auto isOfProduct = productTest(scene);
    for (Object& object : scene.objects) {
        if (!isOfProduct(object)) continue;
        object.rotate = degreesOf(turn * glm::dmat3(placed(vec3(1), object.rotate, {})));
        object.translate = pivot.exact() + turn * (object.translate.exact() - pivot.exact());
    }
}

}  // namespace lucida
