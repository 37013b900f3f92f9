#include "edit/studio.h"

#include "edit/content.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace lucida {
namespace {

// Degrees to the camera's right and above the level, sizes in the product's radii, and irradiance at the product.
struct Lamp {
    const char* name;
    const char* group;
    float azimuth;
    float elevation;
    vec2 size;
    float irradiance;
};

std::vector<Lamp> lampsOf(Rig rig) {
    if (rig == Rig::Softbox) return {{"key", "key", -40, 45, {4, 4}, 4}};
    if (rig == Rig::ThreePoint)
        return {{"key", "key", -45, 35, {2.5F, 2.5F}, 3.5F},
                {"fill", "fill", 55, 10, {3, 3}, 1},
                {"rim", "rim", 150, 45, {1.5F, 1.5F}, 3}};
    return {{"left rim", "rim", -130, 15, {1, 4}, 4}, {"right rim", "rim", 130, 15, {1, 4}, 4}};
}

// Of the camera about the vertical, from +Z.
float bearingOf(const Camera& camera) {
    const vec3 right = camera.axes()[0];
    return std::atan2(-right.z, right.x);
}

}  // namespace

void setRig(Scene& scene, Rig rig) {
    for (size_t owner = ownersIn(scene); owner-- > scene.objects.size();) {
        if (lightOf(scene, owner)->type == LightType::Area) remove(scene, owner);
    }
    const Extent product = productBounds(scene);
    const float distance = 4 * product.radius();
    const float level = std::exp2(-scene.film.display.exposure);
    for (const Lamp& lamp : lampsOf(rig)) {
        const glm::quat turn(
            vec3(-glm::radians(lamp.elevation), bearingOf(scene.camera) + glm::radians(lamp.azimuth), 0));
        scene.lights.push_back({.type = LightType::Area,
                                .position = product.center() + turn * vec3(0, 0, distance),
                                .intensity = std::min(lamp.irradiance * level * distance * distance, 1e11F),
                                .visible = false,
                                .target = product.center(),
                                .size = glm::max(lamp.size * product.radius(), 1e-6F),
                                .name = lamp.name,
                                .group = lamp.group});
    }
    scene.sky.emission = std::min(scene.sky.emission, 0.3F * level);
}

void placeHighlight(Light& light, const Spot& spot, const Sight& sight) {
    const vec3 mirrored = glm::reflect(sight.towards(spot.point), spot.normal);
    const float distance =
        std::max(glm::length(light.position - light.target.value_or(spot.point)), 0.1F * sight.camera.distance());
    if (light.type != LightType::Sun) light.position = spot.point + distance * mirrored;
    if (light.type == LightType::Sun) light.direction = -mirrored;
    if (light.type == LightType::Spot || light.type == LightType::Area) light.target = spot.point;
}

void placeLamp(Light& light, const Spot& spot, const Camera& camera) {
    if (light.type == LightType::Sun) return;
    light.position = spot.point + std::max(3 * light.radius, 0.02F * camera.distance()) * spot.normal;
    if (light.type == LightType::Point) return;
    light.target.reset();
    light.direction = spot.normal;
}

size_t addCard(Scene& scene, float albedo, const Spot& spot, const Sight& sight) {
    const std::string name = albedo > 0.5F ? "white card" : "black card";
    scene.materials.try_emplace(name, Material{.color = Color(albedo), .hidesFromCamera = true});
    const float radius = productBounds(scene).radius();
    const vec3 mirrored = glm::reflect(sight.towards(spot.point), spot.normal);
    const mat3 axes = axesLookingAlong(mirrored, {0, 1, 0}) * (1.5F * radius);
    scene.objects.push_back({.shape = Shape::Quad,
                             .name = name,
                             .material = name,
                             .translate = spot.point + axes[2],
                             .point = -(axes[0] + axes[1]) / 2.0F,
                             .u = axes[0],
                             .v = axes[1]});
    return scene.objects.size() - 1;
}

Floor kindOfFloor(const Object& object) {
    return object.file == sweepFile ? Floor::Sweep : object.shadowCatcher ? Floor::Catcher : Floor::None;
}

void setFloor(Scene& scene, Floor floor, const std::shared_ptr<const Model>& sweep) {
    for (size_t owner = scene.objects.size(); owner-- > 0;) {
        if (kindOfFloor(scene.objects[owner]) != Floor::None) remove(scene, owner);
    }
    if (floor == Floor::Catcher) addGround(scene, true);
    if (floor != Floor::Sweep) return;
    const Extent product = productBounds(scene);
    scene.materials.try_emplace("sweep", Material{.color = Color(0.7F)});
    scene.objects.push_back(
        {.shape = Shape::Model,
         .name = "sweep",
         .material = "sweep",
         .scale = Scale(2.5F * product.radius()),
         .rotate = {0, glm::degrees(bearingOf(scene.camera)), 0},
         .translate = {product.center().x, product.min.y - 1e-4F * product.radius(), product.center().z},
         .file = std::string(sweepFile),
         .smooth = true,
         .model = sweep});
}

size_t addLabel(Scene& scene, Label label, const Spot& spot) {
    Object& object = scene.objects[spot.of.owner];
    moveLabel(label, object, spot);
    const vec3 cameraUp = normalizeOrZero(glm::inverse(mat3(object.worldFromFrame())) * scene.camera.axes()[1]);
    label.up = std::abs(label.direction.y) > 0.9F ? cameraUp : vec3(0, 1, 0);
    const mat3 axes = label.axes();
    const vec3 size = sizeInFrame(object);
    const vec2 room = vec2(glm::length(size * axes[0]), glm::length(size * axes[1])) / label.size();
    label.width *= std::max(0.5F * std::min(room.x, room.y), 1e-9F);
    // It must reach neither the inside of a hollow thing's back wall, nor what that holds.
    label.depth = std::max(std::min(label.width, 0.45F * glm::length(size * axes[2])), 1e-9F);
    if (spot.of.isPart()) label.part = object.model->parts[spot.of.part].key;
    object.labels.push_back(std::move(label));
    return object.labels.size() - 1;
}

void moveLabel(Label& label, const Object& object, const Spot& spot) {
    const glm::dmat4 worldFromFrame = object.worldFromFrame();
    const vec3 direction = normalizeOrZero(-spot.normal * mat3(worldFromFrame));
    if (direction == vec3(0) || !std::isnormal(glm::determinant(worldFromFrame))) return;
    label.position = spot.point.transformed(glm::inverse(worldFromFrame));
    label.direction = direction;
    if (!label.part.empty() && spot.of.isPart()) label.part = object.model->parts[spot.of.part].key;
}

}  // namespace lucida
