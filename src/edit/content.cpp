#include "edit/content.h"

#include <fmt/format.h>
#include <utility>

#include "core/key_path.h"
#include "scene/layout.h"
#include "scene/names.h"

namespace lucida {
namespace {

size_t append(Scene& scene, Object object) {
    scene.objects.push_back(std::move(object));
    return scene.objects.size() - 1;
}

size_t append(Scene& scene, const Light& light) {
    scene.lights.push_back(light);
    return ownersIn(scene) - 1;
}

// The keys of looks name objects and lights by their place in the list, so they move up when one is removed.
void closeGap(std::map<std::string, Look>& looks, const std::string& list, size_t removed) {
    for (auto& [name, look] : looks) {
        for (const auto& [text, value] : std::exchange(look, {})) {
            KeyPath key = KeyPath::parse(text);
            const std::optional<size_t> index = key.size() > 1 && key[0] == list ? key.indexAt(1) : std::nullopt;
            if (index > removed) key.names[1] = std::to_string(*index - 1);
            if (index != removed) look[index > removed ? key.text() : text] = value;
        }
    }
}

}  // namespace

// Shapes lie around their own origin, so that they turn and grow in place.
size_t addShape(Scene& scene, Shape shape) {
    const float size = 0.25F * scene.camera.halfHeight();
    Object object{.shape = shape, .translate = scene.camera.target};
    if (shape == Shape::Sphere) object.radius = size;
    if (shape == Shape::Box) object.box = {vec3(-size), vec3(size)};
    if (shape == Shape::Triangle) object.vertices = {vec3(-size, -size, 0), vec3(size, -size, 0), vec3(0, size, 0)};
    if (shape == Shape::Quad) {
        object.point = {-size, -size, 0};
        object.u *= 2 * size;
        object.v *= 2 * size;
    }
    return append(scene, object);
}

size_t addLight(Scene& scene, LightType type) {
    const vec3 away = scene.camera.halfHeight() * (scene.camera.axes() * vec3(-1, 1.2F, -1));
    Light light{.type = type, .intensity = pi * std::exp2(-scene.film.display.exposure)};
    light.visible = type == LightType::Sun;
    if (type == LightType::Spot || type == LightType::Sun) light.direction = normalizeOrZero(-away);
    if (type == LightType::Sun) {
        light.angle = 2;
    } else {
        light.position = scene.camera.target + away;
        if (type == LightType::Area) light.size = Pair(0.6F * glm::length(away));
        if (type == LightType::Area) light.target = scene.camera.target;
        if (type != LightType::Area) light.radius = 0.05F * glm::length(away);
        light.intensity *= glm::dot(away, away);
    }
    light.intensity = std::min(light.intensity, 1e11F);
    return append(scene, light);
}

size_t addGround(Scene& scene, bool catchesShadows) {
    const Extent bounds = productBounds(scene);
    // A hair lower, so that it does not fight with a flat base.
    const double level = bounds.min.y - 1e-4F * bounds.radius();
    return append(scene, Object{.shape = Shape::Plane,
                                .name = catchesShadows ? "shadow catcher" : "ground",
                                .translate = {originOf(scene.camera).x, level, originOf(scene.camera).z},
                                .shadowCatcher = catchesShadows,
                                .catcher = catchesShadows ? std::optional(Catcher()) : std::nullopt});
}

size_t duplicate(Scene& scene, size_t owner) {
    const size_t copy = owner < scene.objects.size() ? append(scene, scene.objects[owner])
                                                     : append(scene, Light(scene.lights[owner - scene.objects.size()]));
    if (copy < scene.objects.size()) scene.objects[copy].id.reset();
    move(scene, copy, 0.15F * scene.camera.halfHeight() * scene.camera.axes()[0]);
    return copy;
}

void remove(Scene& scene, size_t owner) {
    const auto index = static_cast<std::ptrdiff_t>(owner);
    if (owner < scene.objects.size()) {
        scene.objects.erase(scene.objects.begin() + index);
        closeGap(scene.looks, "objects", owner);
    } else {
        scene.lights.erase(scene.lights.begin() + index - std::ssize(scene.objects));
        closeGap(scene.looks, "lights", owner - scene.objects.size());
    }
}

void move(Scene& scene, size_t owner, vec3 shift) {
    if (owner < scene.objects.size()) {
        scene.objects[owner].translate += shift;
    } else if (Light& light = scene.lights[owner - scene.objects.size()]; light.type != LightType::Sun) {
        light.position += shift;
    }
}

bool& hiddenOf(Scene& scene, size_t owner) {
    return owner < scene.objects.size() ? scene.objects[owner].hidden
                                        : scene.lights[owner - scene.objects.size()].hidden;
}

std::string labelOf(const Scene& scene, size_t owner) {
    if (owner >= scene.objects.size()) {
        const size_t index = owner - scene.objects.size();
        if (!scene.lights[index].name.empty()) return scene.lights[index].name;
        return fmt::format("{} light {}", nameOf(scene.lights[index].type), index);
    }
    const Object& object = scene.objects[owner];
    if (!object.name.empty()) return object.name;
    return object.model ? object.file.substr(object.file.rfind('/') + 1)
                        : fmt::format("{} {}", nameOf(object.shape), owner);
}

Extent boundsOf(const Scene& scene, size_t owner) {
    if (owner >= scene.objects.size()) {
        const Light& light = scene.lights[owner - scene.objects.size()];
        const float reach = std::max(4 * light.radius, 0.2F * scene.camera.halfHeight());
        return light.type == LightType::Sun ? Extent() : Extent::of({vec3(-reach), vec3(reach)}, light.position);
    }
    return boundsOf({.camera = scene.camera, .materials = scene.materials, .objects = {scene.objects[owner]}});
}

vec3 sizeInFrame(const Object& object) {
    Scene alone{.objects = {object}};
    Object& bare = alone.objects[0];
    std::tie(bare.scale, bare.rotate, bare.translate, bare.hidden) = std::tuple(Scale(1), vec3(0), Point(), false);
    bare.material.clear();
    bare.parts.clear();
    bare.labels.clear();
    const Extent bounds = boundsOf(alone);
    return bounds.empty() ? vec3(1) : bounds.max - bounds.min;
}

std::vector<std::pair<std::string, Camera>> camerasOf(const Scene& scene) {
    std::vector<std::pair<std::string, Camera>> cameras(scene.views.begin(), scene.views.end());
    for (size_t owner = 0; owner < scene.objects.size(); ++owner) {
        const Object& object = scene.objects[owner];
        for (size_t i = 0; object.model && i < object.model->cameras.size(); ++i) {
            cameras.emplace_back(fmt::format("camera {} of {}", i + 1, labelOf(scene, owner)),
                                 object.model->cameras[i].in(object.worldFromObject(), scene.film.aspect()));
        }
    }
    return cameras;
}

}  // namespace lucida
