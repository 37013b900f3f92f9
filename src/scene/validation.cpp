#include "scene/validation.h"

#include "core/text.h"
#include "scene/fields.h"
#include "scene/light_groups.h"
#include "scene/light_links.h"
#include "scene/sun_position.h"

namespace lucida {
namespace {

using Mistake = KeyError::Kind;

void checkDirection(vec3 direction, const KeyPath& owner, std::string_view name) {
    if (direction == vec3(0)) throw KeyError(owner / name, Mistake::BadValue, "expected a direction that is not zero");
}

bool isMaterialOf(const Scene& scene, const std::string& name) {
    return name.empty() || scene.materials.contains(name);
}

KeyError unknownMaterial(const Scene& scene, const std::string& name, const KeyPath& owner) {
    return {owner / "material", Mistake::Conflict,
            fmt::format("there is no material \"{}\"; {}", excerpt(name), alternatives(name, keysOf(scene.materials)))};
}

void checkLabel(const Label& label, const Scene& scene, const KeyPath& key) {
    if (!isMaterialOf(scene, label.material)) throw unknownMaterial(scene, label.material, key);
    checkDirection(label.direction, key, "direction");
    checkDirection(label.up, key, "up");
    if (label.projection == LabelProjection::Cylindrical && glm::cross(vec3(label.position), label.up) == vec3(0))
        throw KeyError(key / "position", Mistake::Conflict, "expected a point on the surface, off the axis");
}

// Making a list of fields is slow beside a comparison, and a scene may have ten thousand parts, so these skip what is
// as it was. `before` is null for something new.
void clampChanges(Material& material, const Material* before);
void clampChanges(Object& object, const Object* before);

template <class Thing>
void clampChanges(Thing& thing, const Thing* before) {
    if (before == nullptr || thing != *before) clampToRanges(fieldsOf(thing));
}

template <class Thing>
void clampEach(std::vector<Thing>& things, const std::vector<Thing>& before) {
    for (size_t i = 0; i < things.size(); ++i) clampChanges(things[i], i < before.size() ? &before[i] : nullptr);
}

template <class Name, class Thing>
void clampEach(std::map<Name, Thing>& things, const std::map<Name, Thing>& before) {
    for (auto& [name, thing] : things) clampChanges(thing, before.contains(name) ? &before.at(name) : nullptr);
}

void clampChanges(Material& material, const Material* before) {
    if (before != nullptr && material == *before) return;
    clampToRanges(fieldsOf(material));
    clampEach(material.maps, {});
}

void clampChanges(Object& object, const Object* before) {
    if (before != nullptr && object == *before) return;
    static const Object none;
    const Object& old = before != nullptr ? *before : none;
    clampToRanges(fieldsOf(object));
    if (object.catcher) clampToRanges(fieldsOf(*object.catcher));
    clampEach(object.labels, old.labels);
    clampEach(object.overrides, old.overrides);
    clampEach(object.parts, old.parts);
}

}  // namespace

void checkCamera(const Camera& camera, const KeyPath& key) {
    if (!(camera.distance() > 0)) throw KeyError(key, Mistake::Conflict, "position and target are the same point");
    checkDirection(camera.up, key, "up");
    if (camera.fov > 179 && !camera.isWide())
        throw KeyError(key / "fov", Mistake::BadValue,
                       fmt::format("found {}, expected a number from 0.001 to 179", camera.fov));
    if (camera.intrinsics && !((*camera.intrinsics)[0] >= 0.01F && (*camera.intrinsics)[1] >= 0.01F))
        throw KeyError(key / "intrinsics", Mistake::BadValue, "expected fx, fy, cx and cy, with fx and fy above 0");
    if (camera.intrinsics && camera.projection != Projection::Perspective)
        throw KeyError(key / "intrinsics", Mistake::Conflict, "they are for the perspective projection alone");
}

void checkLight(const Light& light, const KeyPath& key) {
    checkDirection(light.direction, key, "direction");
    checkDirection(light.up, key, "up");
    if (light.target == light.position)
        throw KeyError(key, Mistake::Conflict, "position and target are the same point");
    if (light.innerAngle > light.outerAngle)
        throw KeyError(
            key / "inner_angle", Mistake::Conflict,
            fmt::format("found {}, expected at most the outer_angle, {}", light.innerAngle, light.outerAngle));
}

void checkObject(const Object& object, const Scene& scene, const KeyPath& key) {
    if (!isMaterialOf(scene, object.material)) throw unknownMaterial(scene, object.material, key);
    for (size_t i = 0; i < object.labels.size(); ++i) checkLabel(object.labels[i], scene, key / "labels" / i);
    for (const auto& [name, change] : object.parts) {
        if (!isMaterialOf(scene, change.material)) throw unknownMaterial(scene, change.material, key / "parts" / name);
    }
}

void checkContent(const Scene& scene) {
    const KeyPath root;
    if (scene.sky.sun && !scene.sky.sun->time.empty() && !LocalTime::parse(scene.sky.sun->time))
        throw KeyError(root / "sky" / "sun" / "time", Mistake::BadValue,
                       "expected a date and a time with its offset from UTC, as 2026-06-21T17:30+02:00");
    if (lightGroupsOf(scene).size() > mostLightGroups)
        throw KeyError(root / "lights", Mistake::Conflict,
                       fmt::format("there are more than the limit of {} named light groups", mostLightGroups - 2));
    if (std::ranges::count_if(scene.lights, isLinked) > std::ptrdiff_t{mostLinkedLights})
        throw KeyError(root / "lights", Mistake::Conflict,
                       fmt::format("more than the limit of {} have only or except", mostLinkedLights));
    for (const auto& [name, camera] : scene.views) checkCamera(camera, root / "views" / name);
    for (size_t i = 0; i < scene.lights.size(); ++i) checkLight(scene.lights[i], root / "lights" / i);
    for (size_t i = 0; i < scene.objects.size(); ++i) checkObject(scene.objects[i], scene, root / "objects" / i);
}

bool settleEdit(Scene& scene, const Scene& before) {
    if (scene == before) return true;
    for (const Fields& fields : {fieldsOf(scene.camera), fieldsOf(scene.film), fieldsOf(scene.render),
                                 fieldsOf(scene.still), fieldsOf(scene.sky)})
        clampToRanges(fields);
    if (scene.sky.sun) clampToRanges(fieldsOf(*scene.sky.sun));
    if (scene.sky.image || scene.sky.sun) scene.sky.color = Sky().color;  // a file holds only one of the three
    clampEach(scene.materials, before.materials);
    clampEach(scene.views, before.views);
    clampEach(scene.objects, before.objects);
    clampEach(scene.lights, before.lights);
    try {
        checkCamera(scene.camera, {{"camera"}});
        checkContent(scene);
        return true;
    } catch (const KeyError&) {
        scene = before;
        return false;
    }
}

}  // namespace lucida
