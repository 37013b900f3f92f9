#include "generate/random_scene.h"

#include "generate/motifs.h"

namespace lucida {
namespace {

// Each mood's light is in proportion to its surfaces, so that no picture needs its exposure metered.
struct Mood {
    Color sky;
    float sun = 0;       // irradiance
    vec2 sunElevations;  // in degrees
    float sunAngle = 0;
    Color ground;
    float glow = 0;
    float glowShare = 0;
};

Mood randomMood(Dice& dice, const Palette& palette) {
    const auto tinted = [](Color hue, float strength, float level) {
        return Color(level * glm::mix(vec3(1), hue / maxComponent(hue), strength));
    };
    const Color middle = palette.ramp[dice.from(1, 3)];
    const Mood studio{tinted(palette.pale, 0.7F, 0.62F), 1.9F, {35, 60}, 35, palette.pale, 1.3F, 0.01F};
    const Color wash = Color(0.7F * middle + 0.3F * palette.pale);
    const Mood poster{tinted(middle, 0.45F, 0.55F), 2.6F, {25, 45}, 12, wash, 1.5F, 0.02F};
    const Mood dusk{tinted(palette.ramp[0], 0.55F, 0.42F), 4.5F, {12, 22}, 10, Color(0.7F * palette.pale), 2, 0.03F};
    const Mood night{tinted(palette.ramp[0], 0.6F, 0.17F), 2.2F, {35, 65}, 30, palette.dark, 3, 0.07F};
    return dice.among({studio, poster, dusk, night});
}

void addGround(Scene& scene, Dice& dice, Color color) {
    const float shine = average(color) < 0.1F ? 0.3F : dice.among({0.0F, 0.1F});
    scene.materials["ground"] = shine == 0 ? Material{.color = color}
                                           : Material{.type = MaterialType::Phong,
                                                      .color = (1 - shine) * color,
                                                      .specularColor = Color(shine),
                                                      .exponent = dice.among({300.0F, 3000.0F, 50000.0F})};
    scene.objects.push_back({.shape = Shape::Plane, .name = "ground", .material = "ground"});
}

vec3 towards(float azimuth, float elevation) {
    const vec2 rise = onCircle(glm::radians(elevation));
    return above(rise.x * onCircle(glm::radians(90 - azimuth)), rise.y);
}

Camera cameraFor(Dice& dice, const Viewpoint& view, float azimuth) {
    Camera camera{.fov = std::round(dice.between(20, 38)), .blades = dice.among({0, 0, 6})};
    const float distance = view.halfHeight * dice.between(0.9F, 1.1F) / std::tan(glm::radians(camera.fov) / 2);
    const vec3 back = towards(azimuth, dice.between(view.elevations.x, view.elevations.y));
    // Where the motif has no front, the subject may stand on a third.
    const float aside = view.swing < 180 ? 0 : 0.5F * view.halfHeight * static_cast<float>(dice.from(-1, 1));
    camera.target = view.subject + aside * glm::normalize(glm::cross(camera.up, back));
    camera.position = camera.target + distance * back;
    camera.focusDistance = distance - 0.3F;
    camera.aperture = distance * dice.among({0.004F, 0.012F, 0.024F});
    return camera;
}

}  // namespace

Scene randomScene(uint seed) {
    Dice dice(seed);
    const Palette palette = Palette::random(dice);
    const Mood mood = randomMood(dice, palette);
    Scene scene;
    scene.film.display.tonemap = Tonemap::Neutral;
    scene.render.clamp = 10;  // the caustics of small lamps would stay specks
    scene.sky.color = mood.sky;
    addGround(scene, dice, mood.ground);
    Stage stage(scene, dice, palette, mood.glow, mood.glowShare);
    const Viewpoint view = buildMotif(stage);

    const float azimuth = dice.between(-view.swing, view.swing);
    scene.camera = cameraFor(dice, view, azimuth);
    const float side = dice.among({-1.0F, 1.0F});
    const float sunAzimuth = azimuth + side * dice.between(45, 105);
    scene.lights.push_back({.type = LightType::Sun,
                            .direction = -towards(sunAzimuth, dice.between(mood.sunElevations.x, mood.sunElevations.y)),
                            .color = {1, 0.93F, 0.82F},
                            .intensity = mood.sun,
                            .angle = mood.sunAngle});
    return scene;
}

}  // namespace lucida
