#include "io/scene/framing.h"

#include "io/scene/field_json.h"

namespace lucida {
namespace {

// From the front, a little to the right and above.
constexpr vec3 framingDirection(0.38F, 0.28F, 1);

bool hasOwnCamera(const Scene& bareModel) {
    return !bareModel.objects.empty() && bareModel.objects[0].model && !bareModel.objects[0].model->cameras.empty();
}

}  // namespace

Camera readCameraKeys(const JsonNode& keys, Camera camera) {
    readFields(keys, fieldsOf(camera), {"focal_length"});
    if (!keys["focal_length"]) return camera;
    if (keys["fov"]) keys.fail("it has both a fov and a focal_length; keep one", KeyError::Kind::Conflict);
    float millimetres = 0;
    readField(keys["focal_length"], focalLengthField(millimetres));
    camera.setFocalLength(millimetres);
    return camera;
}

Framing framingOf(const Scene& scene, const JsonNode& keys, bool isBareModel) {
    if ((isBareModel && hasOwnCamera(scene)) || (keys["position"] && keys["target"])) return Framing::None;
    return keys["position"] || keys["target"] ? Framing::Partial : Framing::Whole;
}

Camera readCamera(const Scene& scene, const JsonNode& keys, bool isBareModel) {
    Camera camera;
    if (isBareModel && hasOwnCamera(scene))
        camera = scene.objects[0].model->cameras.front().in(scene.objects[0].worldFromObject(), scene.film.aspect());
    camera = readCameraKeys(keys, camera);
    if (framingOf(scene, keys, isBareModel) == Framing::None) return camera;

    Scene seen = scene;
    seen.camera = camera;  // which decides the origin that the bounds are rounded about
    const Extent bounds = boundsOf(seen);
    if (!keys["target"] && !bounds.empty()) camera.target = bounds.center();
    if (!keys["position"]) {
        camera.position = camera.target + framingDirection * (5 + glm::length(vec3(camera.target)));
        return backedOff(camera, bounds, scene.film.aspect());
    }
    if (camera.target == camera.position) camera.target += vec3(0, 0, -1 - std::abs(camera.target.z));
    return camera;
}

void takeDome(Scene& scene, const JsonNode& keys, Assets& assets) {
    if (scene.objects.empty() || !scene.objects[0].model || keys["color"] || keys["file"] || keys["sun"]) return;
    const Object& object = scene.objects[0];
    const std::optional<Model::Dome>& dome = object.model->dome;
    if (!dome) return;
    Sky sky{.color = dome->picture ? Color(1) : dome->color, .emission = dome->emission, .rotation = dome->rotation};
    if (dome->picture) sky.image = assets.sky(sky.file = object.file);
    readFields(keys, fieldsOf(sky));
    scene.sky = sky;
}

// glTF lights can be thousands of times as bright as the built-in sky, which gives an irradiance of about pi.
float meteredExposure(const Scene& scene) {
    const auto hasLights = [](const Object& object) { return object.model && !object.model->lights.empty(); };
    // A dome light of Omniverse has a thousand times the strength of others'.
    const bool hasDome = !scene.objects.empty() && scene.objects[0].model && scene.objects[0].model->dome;
    const float ofSky = hasDome ? std::min(std::log2(2 / std::max(scene.sky.emission, 1e-6F)), 0.0F) : 0;
    if (scene.lights.empty() && !scene.sky.sun && std::ranges::none_of(scene.objects, hasLights)) return ofSky;
    const Layout layout = layOut(scene);
    const Extent bounds = layout.lights.empty() ? Extent() : layout.bounds();
    if (bounds.empty()) return ofSky;
    float brightest = 2 * pi;
    for (const Light& light : layout.lights) {
        const float distance =
            light.type == LightType::Sun
                ? 1
                : std::max(glm::length(layout.origin + vec3(light.position) - bounds.center()), bounds.radius() / 2);
        brightest = std::max(brightest, average(light.strength()) / (distance * distance));
    }
    return std::clamp(std::log2(2 * pi / brightest), -64.0F, ofSky);
}

}  // namespace lucida
