#include "render/darkroom.h"
#include "support/gpu.h"

namespace lucida::test {
namespace {

using Caustics = GpuTest;

// A floor under a pane of solid glass that the camera looks past, and the sun at 45 degrees.
Scene underAPane() {
    return sceneOf(headOn(
        R"("sky": {"color": 0}, "render": {"guiding": false}, "materials": {"glass": {"type": "glass"}, "floor": {"color": 0.5}},
        "objects": [{"shape": "quad", "corner": [-1.5, -1.5, 0], "u": [3, 0, 0], "v": [0, 3, 0], "material": "floor"},
                    {"shape": "box", "min": [-6, -2, 4], "max": [-2, 2, 4.05], "material": "glass"}],
        "lights": [{"type": "sun", "direction": [1, 0, -1], "intensity": 4}])"));
}

constexpr float paneTransmittance = (1 - 0.0502F) / (1 + 0.0502F);

TEST_F(Caustics, TheSunShinesThroughSolidGlassUnlessTheyAreOff) {
    Scene scene = underAPane();
    for (const Variant& variant : allVariants)
        EXPECT_NEAR(meanOf(render(scene, 48, variant)).r, 0.5 / pi * 4 * std::sqrt(0.5) * paneTransmittance, 0.008);
    scene.render.maxBounces = 2;
    EXPECT_LT(meanOf(render(scene, 4)).r, 1e-6);
    scene.render = {.guiding = false, .caustics = false};
    EXPECT_EQ(meanOf(render(scene, 4)).r, 0);
}

TEST_F(Caustics, AreNotTracedForALampThatTheSkyOutshinesUnlessTheCameraIsUnderARoof) {
    const auto hasPhotons = [](float sky, bool hasRoof) {
        Scene scene = sceneOf(headOn(R"("sky": {"file": "builtin:showroom"},
            "materials": {"glass": {"type": "glass"}, "lamp": {"emission": 2}},
            "objects": [{"shape": "sphere", "center": [0, 0, 0], "radius": 1, "material": "glass"},
                        {"shape": "sphere", "center": [0, 3, 0], "radius": 0.05, "material": "lamp"},
                        {"shape": "quad", "corner": [-50, 9, -50], "u": [100, 0, 0], "v": [0, 0, 100]}])"));
        scene.sky.emission = sky;
        scene.objects.back().hidden = !hasRoof;
        // Photons count as rays, so the count tells whether the setting has any effect.
        const auto rays = [&](bool caustics) {
            scene.render.caustics = caustics;
            Renderer renderer;
            Warnings warnings;
            renderer.update(scene, warnings);
            accumulate(renderer, 1);
            renderer.settle();
            return renderer.progress().rays;
        };
        return rays(true) > rays(false);
    };
    EXPECT_TRUE(hasPhotons(0.001F, false));
    EXPECT_FALSE(hasPhotons(1, false));
    EXPECT_TRUE(hasPhotons(1, true));
}

TEST_F(Caustics, DependOnlyOnTheSamplesNumbers) {
    Renderer later;
    Warnings warnings;
    later.update(underAPane(), warnings, {.firstSample = 1});
    accumulate(later, 1);
    const Image first = render(underAPane(), 1);
    const Image both = render(underAPane(), 2);
    const Image second = later.image();
    for (size_t i = 0; i < both.pixels.size(); ++i)
        ASSERT_TRUE(near(first.pixels[i] + second.pixels[i], 2.0F * both.pixels[i]));
}

TEST_F(Caustics, NeighbouringPixelsShareLittleOfTheirNoise) {
    Scene scene = underAPane();
    scene.film.width = scene.film.height = 96;
    const Image image = render(scene, 4);
    const float mean = meanOf(image).r;
    double variance = 0;
    double covariance = 0;
    for (size_t i = 1; i < image.pixels.size(); ++i) {
        variance += (image.pixels[i].r - mean) * (image.pixels[i].r - mean);
        covariance += (image.pixels[i].r - mean) * (image.pixels[i - 1].r - mean);
    }
    EXPECT_LT(covariance / variance, 0.27);
}

// The lights are of a size that photons and camera paths share.
TEST_F(Caustics, AgreeWithThePlainEstimator) {
    Scene scene = sceneOf(headOn(R"("sky": {"color": 0}, "render": {"guiding": false},
        "materials": {"glass": {"type": "glass", "roughness": 0.15}, "mirror": {"type": "mirror"}, "water": {"type": "glass", "ior": 1.33}},
        "objects": [{"shape": "plane", "point": [0, 0, 0], "normal": [0, 0, 1]}, {"shape": "plane", "point": [1.5, 0, 0], "normal": [-1, 0, 0.1], "material": "mirror"},
                    {"shape": "box", "min": [-3, -3, -1], "max": [3, 0, 0.3], "material": "water"}],
        "lights": [{"type": "sun", "direction": [1, 0, -1], "angle": 5}, {"position": [-1, 2, 4], "radius": 0.2, "intensity": 20}])"));
    Object& ball = scene.objects.emplace_back(objectOf(smoothed(sphereMesh(6)), "glass"));
    ball.scale = Scale(0.4F);
    ball.translate = {-0.8, 0.6, 1};
    Renderer late;  // where the radius is too small to blur light from one quarter into another
    Warnings warnings;
    late.update(scene, warnings, {.firstSample = 20000});
    accumulate(late, 512);
    const Image withPhotons = shrunk(late.image(), 2, 2);
    scene.render.caustics = false;
    const Image plain = shrunk(render(scene, 16384), 2, 2);
    // The plain estimator's own noise is still 2.5% in a quarter.
    for (size_t i = 0; i < 4; ++i) EXPECT_NEAR(withPhotons.pixels[i].r / plain.pixels[i].r, 1, 0.07) << i;
    EXPECT_NEAR(meanOf(withPhotons).r / meanOf(plain).r, 1, 0.03);
}

vec4 developedMean(const Scene& scene, int samples) {
    Renderer renderer;
    Darkroom darkroom;
    Warnings warnings;
    renderer.update(scene, warnings);
    accumulate(renderer, samples);
    darkroom.begin(renderer.layers(), scene, Denoiser::None);
    darkroom.advance(infinity);
    vec4 sum(0);
    const Raster<vec4> picture = darkroom.picture(renderer.layers()).read<vec4>();
    for (const vec4 pixel : picture.pixels) sum += pixel;
    return sum / static_cast<float>(picture.pixels.size());
}

TEST_F(Caustics, ClearGlassThrowsALightShadowOnACatcher) {
    Scene scene = underAPane();
    scene.objects[0].shadowCatcher = true;
    scene.film.background = Background::Color;
    EXPECT_NEAR(developedMean(scene, 64).r, paneTransmittance, 0.02);
    scene.lights[0].angle = 12;  // too large for photons
    scene.objects[1].box = {{-30, -30, 4}, {-1.2, 30, 4.05}};
    EXPECT_NEAR(developedMean(scene, 512).r, paneTransmittance, 0.08);
}

TEST_F(Caustics, ATransparentBackgroundMayShowThroughGlass) {
    Scene scene = sceneOf(headOn(
        R"("sky": {"color": 1}, "materials": {"glass": {"type": "glass"}}, "objects": [{"shape": "box", "min": [-3, -3, 0], "max": [3, 3, 1], "material": "glass"}])"));
    scene.film.background = Background::Transparent;
    EXPECT_EQ(developedMean(scene, 4).a, 1);
    scene.film.seesThroughGlass = true;
    const vec4 pixel = developedMean(scene, 64);
    EXPECT_NEAR(pixel.a, 1 - 0.96 * 0.96, 0.005);
    EXPECT_NEAR(pixel.r, pixel.a, 1e-3);
}

// The summed squares of the differences between two seeds.
float noiseIn(Scene scene) {
    const Image first = render(scene, 16);
    ++scene.render.seed;
    const Image second = render(scene, 16);
    return std::transform_reduce(first.pixels.begin(), first.pixels.end(), second.pixels.begin(), 0.0F, std::plus(),
                                 [](vec3 a, vec3 b) { return (a.r - b.r) * (a.r - b.r); });
}

TEST_F(Caustics, OfGlossyMetalAgreeWithThePlainEstimatorAndAreCleaner) {
    Scene scene = sceneOf(headOn(R"("sky": {"color": 0}, "render": {"guiding": false, "only_bounce": 2},
        "materials": {"metal": {"type": "pbr", "metallic": 1, "roughness": 0.25}},
        "objects": [{"shape": "plane", "point": [0, 0, 0], "normal": [0, 0, 1]},
                    {"shape": "quad", "corner": [1.2, -0.5, 1], "u": [0, 1, 0], "v": [0, 0, 0.5], "material": "metal"}],
        "lights": [{"type": "sun", "direction": [1, 0, -1]}])"));
    const float withPhotons = meanOf(render(scene, 64)).r;
    const float cleaner = noiseIn(scene);
    scene.render.caustics = false;
    EXPECT_NEAR(withPhotons / meanOf(render(scene, 2048)).r, 1, 0.04);
    EXPECT_LT(4 * cleaner, noiseIn(scene));
}

// Half a ball, which is open towards the floor.
Object lampshadeAt(Point place, float radius, const std::string& material) {
    Mesh bowl = sphereMesh(6);
    std::erase_if(bowl.triangles, [&](uvec3 corners) { return bowl.positions[corners.x].z < 0.01F; });
    Object lampshade = objectOf(bowl, material);
    lampshade.scale = Scale(radius);
    lampshade.translate = place;
    return lampshade;
}

TEST_F(Caustics, StillFallOnALampshade) {
    Scene scene = underAPane();
    scene.objects[0] = lampshadeAt({0, 0, 0}, 0.4F, "floor");
    const float withoutLamp = meanOf(render(scene, 128)).r;
    scene.lights.push_back(sceneOf(R"("lights": [{"position": [0, 0, 0.1], "intensity": 0.001}])").lights[0]);
    EXPECT_NEAR(meanOf(render(scene, 128)).r / withoutLamp, 1, 0.05);
}

// A bulb over the floor, in a lampshade of this material.
Scene underALampshade(const std::string& material) {
    Scene scene = sceneOf(headOn(R"("sky": {"color": 0}, "render": {"guiding": false, "only_bounce": 2},
        "objects": [{"shape": "quad", "corner": [-2, -2, 0], "u": [4, 0, 0], "v": [0, 4, 0]},
                    {"shape": "sphere", "center": [1.5, 0, 1.04], "radius": 0.03, "material": "bulb"}],
        "materials": {"bulb": {"color": 0, "emission": 900}, "lampshade": )" +
                                 material + "}"));
    scene.objects.push_back(lampshadeAt({1.5, 0, 1}, 0.12F, "lampshade"));
    return scene;
}

TEST_F(Caustics, OfABulbInALampshadeAgreeWithThePlainEstimatorAndAreCleaner) {
    Scene scene = underALampshade(R"({"color": 0.6})");
    const float withPhotons = meanOf(render(scene, 128)).r;
    const float cleaner = noiseIn(scene);
    scene.render.caustics = false;
    EXPECT_NEAR(withPhotons / meanOf(render(scene, 4096)).r, 1, 0.05);
    EXPECT_LT(100 * cleaner, noiseIn(scene));
}

// Rough metal is far from reciprocal: it is brightened three times for a view from above, and hardly at a grazing one.
TEST_F(Caustics, MeetAMaterialAsCameraPathsDo) {
    Scene scene = underALampshade(R"({"type": "pbr", "metallic": 1, "roughness": 1, "base_color": 1})");
    const float withPhotons = meanOf(render(scene, 128)).r;
    scene.render.caustics = false;
    EXPECT_NEAR(withPhotons / meanOf(render(scene, 4096)).r, 1, 0.05);
}

}  // namespace
}  // namespace lucida::test
