#include "support/gpu.h"

namespace lucida::test {
namespace {

using Estimators = GpuTest;

// A closed room in which all light comes off one spot on the floor, and a glass ball.
Scene spotlitRoom() {
    return sceneOf(
        R"("camera": {"position": [0, 0, 1.9], "target": [0, 0.4, -2], "fov": 50}, "film": {"width": 64, "height": 64},
        "sky": {"color": 0}, "render": {"max_bounces": 4},
        "materials": {"wall": {"color": 0.6}, "gloss": {"type": "phong", "exponent": 10}, "glass": {"type": "glass"}},
        "objects": [{"shape": "box", "min": [-2, -2, -2], "max": [2, 2, 2], "material": "wall"},
                    {"shape": "box", "min": [-2, -2, -2], "max": [-1, 0, -1], "material": "gloss"},
                    {"shape": "sphere", "center": [0.6, 0, -1], "radius": 0.4, "material": "glass"}],
        "lights": [{"type": "spot", "position": [0, 1.5, 1], "direction": [0, -1, 0], "inner_angle": 13, "outer_angle": 14, "intensity": 300}])");
}

double noiseOf(Scene scene, int samples) {
    const Image first = render(scene, samples);
    ++scene.render.seed;
    return relativeError(first, render(scene, samples));
}

TEST_F(Estimators, GuidingAgreesWithThePlainEstimatorAndIsLessNoisy) {
    Scene plain = spotlitRoom();
    plain.render.guiding = false;
    const Image guided = shrunk(render(spotlitRoom(), 256), 2, 2);
    const Image reference = shrunk(render(plain, 768), 2, 2);
    for (size_t i = 0; i < 4; ++i) EXPECT_TRUE(near(guided.pixels[i] / reference.pixels[i], vec3(1), 0.035F));
    EXPECT_NEAR(meanOf(guided).r / meanOf(reference).r, 1, 0.015);
    EXPECT_LT(2 * noiseOf(spotlitRoom(), 96), noiseOf(plain, 96));
}

// A wall that is lit by a lamp, and by a sun that is a thousand times as strong.
Scene sunAndLamp() {
    Scene scene = sceneOf(headOn(R"("sky": {"color": 0}, "render": {"max_bounces": 1, "guiding": false},
        "objects": [{"shape": "quad", "corner": [-2, -2, 0], "u": [4, 0, 0], "v": [0, 4, 0]}],
        "lights": [{"type": "sun", "direction": [0, -1, -1], "intensity": 1000}, {"position": [0, 0, 2], "intensity": 4}])"));
    scene.film.width = scene.film.height = 64;
    return scene;
}

// The share of the pixels whose one shadow ray went to the lamp, which has no red.
double shareOfLamp(Scene scene) {
    scene.lights[1].color = Color(0, 1, 1);
    const Image image = render(scene, 1);
    return static_cast<double>(std::ranges::count_if(image.pixels, [](vec3 c) { return c.r == 0 && c.g > 0; })) / 4096;
}

TEST_F(Estimators, AWeakLampGetsFewShadowRaysInTheOpenAndMoreUnderARoofOrInAGroup) {
    Scene scene = sunAndLamp();
    EXPECT_NEAR(shareOfLamp(scene), 0.04, 0.01);
    Scene grouped = scene;
    grouped.lights[1].group = "lamp";
    EXPECT_NEAR(shareOfLamp(grouped), 0.2, 0.01);
    scene.objects.push_back(
        sceneOf(R"("objects": [{"shape": "quad", "corner": [-50, 3, -1], "u": [100, 0, 0], "v": [0, 0, 100]}])")
            .objects[0]);
    EXPECT_NEAR(shareOfLamp(scene), 0.2, 0.01);
}

TEST_F(Estimators, WhatIsLearntRepeatsExactlyAndIsForgottenAtARestart) {
    Renderer renderer;
    Warnings warnings;
    Scene other = spotlitRoom();
    other.lights[0].position.x = 1;
    for (const Scene& scene : {other, spotlitRoom()}) {
        renderer.update(scene, warnings);
        while (renderer.progress().samples < 40) renderer.sample(0);
    }
    EXPECT_EQ(renderer.image(), render(spotlitRoom(), 40));
}

TEST_F(Estimators, AdaptiveSamplingStopsEachRegionAtTheLevel) {
    Scene scene = sceneOf(
        R"("camera": {"position": [0, 0.7, 5], "target": [0, 1.6, 0]}, "film": {"width": 48, "height": 96}, "sky": {"file": "builtin:studio"},
        "objects": [{"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 0]}, {"shape": "sphere", "center": [0, 0.4, 0], "radius": 0.4}])");
    const Image reference = render(scene, 1024);
    scene.render.noise = 0.02F;
    scene.render.seed = 1;
    Renderer renderer;
    Warnings warnings;
    renderer.update(scene, warnings);
    while (!renderer.isFinished() && renderer.progress().samples < 1000) renderer.sample(1);
    ASSERT_TRUE(renderer.isFinished());

    const Raster<vec4> counted = renderer.accumulation().read<vec4>();
    EXPECT_LT(2 * counted.at(24, 0).a, counted.at(24, 90).a);  // the sky is done long before the ground
    EXPECT_LT(std::sqrt(relativeError(renderer.image(), reference)), 0.02);
    EXPECT_TRUE(near(meanOf(renderer.image()) / meanOf(reference), vec3(1), 0.003F));
    const std::uint64_t rays = renderer.progress().rays;
    renderer.sample(1);
    EXPECT_EQ(renderer.progress().rays, rays);
}

TEST_F(Estimators, TheFirstFramesErrorIsBlue) {
    // The wall sees the sky with half of its directions.
    Scene scene = sceneOf(headOn(R"("sky": {"color": 1}, "render": {"max_bounces": 1},
        "objects": [{"shape": "plane", "point": [0, 0, 0], "normal": [0, 0, 1]}, {"shape": "plane", "point": [3, 3, 0], "normal": [1, 2, 0]}])"));
    scene.film.width = scene.film.height = 64;
    const Image image = render(scene, 1);
    const double ofPixels = relativeError(image, Image(64, 64, vec3(0.4F)));
    // Averaging 64 pixels would divide white noise by 64.
    EXPECT_LT(relativeError(shrunk(image, 8, 8), Image(8, 8, vec3(0.4F))), ofPixels / 64 / 3);
}

}  // namespace
}  // namespace lucida::test
