#include "support/gpu.h"

namespace lucida::test {
namespace {

using Transport = GpuTest;

const std::string wall =
    R"({"shape": "quad", "corner": [-9, -9, 0], "u": [18, 0, 0], "v": [0, 18, 0], "material": "m"})";
const std::string ball = R"({"shape": "sphere", "center": [0, 0, 0], "radius": 1.5, "material": "m"})";

Scene single(const std::string& object, const std::string& material,
             const std::string& rest = R"("sky": {"color": 1})") {
    return sceneOf(headOn(fmt::format(R"("objects": [{}], "materials": {{"m": {{{}}}}}, {})", object, material, rest)));
}

Scene wallUnder(const std::string& light) {
    return single(wall, R"("color": 1)", R"("sky": {"color": 0}, "lights": [)" + light + "]");
}

TEST_F(Transport, WhiteMaterialsVanishInAFurnace) {
    for (const char* material :
         {R"("color": 1)", R"("type": "mirror")", R"("type": "glass")", R"("type": "glass", "roughness": 0.5)",
          R"("type": "pbr", "base_color": 1, "metallic": 1, "roughness": 0.9)", R"("type": "pbr", "base_color": 1)",
          R"("type": "pbr", "base_color": 1, "roughness": 0, "transmission": 1, "thickness": 1, "dispersion": 5)"}) {
        const Scene scene = single(ball, material, R"("sky": {"color": 1}, "render": {"max_bounces": 200})");
        EXPECT_TRUE(near(meanOf(render(scene, 128)), vec3(1), 0.01F)) << material;
    }
}

TEST_F(Transport, BouncesInAGlowingRoomFormAGeometricSeries) {
    Scene scene = single(R"({"shape": "sphere", "center": [0, 0, 0], "radius": 12, "material": "m"})",
                         R"("color": 0.6, "emission": 1, "double_sided": true)");
    for (const int bounces : {0, 1, 4, 40}) {
        scene.render.maxBounces = bounces;
        EXPECT_NEAR(meanOf(render(scene, 128)).r, (1 - std::pow(0.6, bounces + 1)) / 0.4, 0.015) << bounces;
    }
    scene.render.onlyBounce = 3;
    EXPECT_NEAR(meanOf(render(scene, 128)).r, 0.216, 0.004);
    scene.render.clamp = 0.01F;
    EXPECT_LT(meanOf(render(scene, 16)).r, 0.021);  // a shadow ray and a bounce ray, each capped
}

TEST_F(Transport, LightsHaveTheStrengthThatTheFormatSays) {
    EXPECT_NEAR(meanOf(render(wallUnder(R"({"type": "sun", "direction": [0, 3, -4], "intensity": 2})"), 1)).r, 1.6 / pi,
                1e-5);
    EXPECT_NEAR(
        meanOf(render(wallUnder(R"({"type": "sun", "direction": [0, 3, -4], "intensity": 2, "angle": 60})"), 64)).r,
        1.6 / pi, 2e-3);
    const Image point = render(wallUnder(R"({"position": [3.5, 0.5, 4], "intensity": 100})"), 16);
    EXPECT_NEAR(quarterOf(point, 1, 0).r, 100 * 0.8 / 25 / pi, 2e-3);
    EXPECT_LT(
        relativeError(render(wallUnder(R"({"position": [3.5, 0.5, 4], "intensity": 100, "radius": 1})"), 64), point),
        1e-4);
    const Image spot = render(
        wallUnder(
            R"({"type": "spot", "position": [0.5, 0.5, 2], "direction": [0, 0, -1], "inner_angle": 10, "outer_angle": 25, "intensity": 4})"),
        16);
    EXPECT_NEAR(quarterOf(spot, 1, 0).r, 1 / pi, 2e-3);
    EXPECT_EQ(quarterOf(spot, 0, 1).r, 0);
}

TEST_F(Transport, OnlyTheFrontEmitsAndAMirrorImageKeepsItsFront) {
    Scene scene = single(wall, R"("color": 0, "emission": [2.5, 0, 1])");
    scene.objects[0].scale = {-1, 1, 1};
    EXPECT_TRUE(near(meanOf(render(scene, 1)), {2.5F, 0, 1}));
    scene.objects[0].scale = {1, 1, -1};
    EXPECT_TRUE(near(meanOf(render(scene, 1)), vec3(0)));
}

TEST_F(Transport, VertexColoursTintEmission) {
    const Scene scene = single(
        R"({"shape": "triangle", "vertices": [[-2, -2, 0], [6, -2, 0], [-2, 6, 0]], "colors": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], "material": "m"})",
        R"("color": 0, "emission": 2)");
    EXPECT_TRUE(near(meanOf(render(scene, 8)), {1, 0.5F, 0.5F}, 2e-3F));
}

TEST_F(Transport, ASlabAbsorbsByBeersLaw) {
    const Scene scene = single(R"({"shape": "box", "min": [-3, -3, -2], "max": [3, 3, 0], "material": "m"})",
                               R"("type": "glass", "ior": 1, "attenuation_color": [1, 0.5, 0.8])");
    EXPECT_TRUE(near(meanOf(render(scene, 64)), {1, 0.25F, 0.64F}, 5e-3F));
}

TEST_F(Transport, APhongMirrorDimsWithTheCosine) {
    Scene scene = single(wall, R"("type": "phong", "diffuse": 0, "specular": 0.8, "exponent": 1e6)");
    scene.objects[0].rotate.y = 60;
    EXPECT_NEAR(meanOf(render(scene, 16)).r, 0.4, 2e-3);
}

TEST_F(Transport, TheLensBlursAllButThePlaneInFocus) {
    Scene scene = single(replaced(wall, "-9, -9", "0, -9"), R"("color": 0, "emission": 1)", R"("sky": {"color": 0})");
    scene.camera.projection = Projection::Perspective;
    scene.camera.aperture = 1;
    EXPECT_NEAR(quarterOf(render(scene, 16), 0, 0).r, 0, 1e-6);
    scene.camera.focusDistance = 5;  // the circle of confusion now has radius 1, and its middle is 0.5 from the edge
    EXPECT_NEAR(quarterOf(render(scene, 1024), 0, 0).r, 1.0 / 3 - std::sqrt(3) / (4 * pi), 5e-3);
}

TEST_F(Transport, SkyRotationIsCounterClockwiseFromAbove) {
    Scene scene = sceneOf(headOn(R"("sky": {"color": 1, "emission": 2})"));
    Image sky(8, 4);
    for (int y = 0; y < 4; ++y) sky.at(3, y) = sky.at(4, y) = {1, 2, 3};  // towards +X
    scene.sky.image = std::make_shared<Image>(sky);
    EXPECT_TRUE(near(meanOf(render(scene, 1)), vec3(0)));
    scene.sky.rotation = 90;
    EXPECT_TRUE(near(meanOf(render(scene, 1)), {2, 4, 6}, 1e-3F));
}

TEST_F(Transport, AllEstimatorsAgree) {
    Scene scene =
        sceneOf(R"("camera": {"position": [0, 3, 6], "target": [0, 0.5, 0]}, "film": {"width": 32, "height": 16},
        "sky": {"file": "builtin:studio", "emission": 0.4}, "render": {"max_bounces": 5},
        "materials": {"floor": {"type": "phong", "exponent": 12}, "glass": {"type": "glass", "roughness": 0.9, "ior": 2, "attenuation_color": 0.6},
                      "leaf": {"type": "pbr", "diffuse_transmission": 0.5, "roughness": 0.7}, "mirror": {"type": "mirror"},
                      "lamp": {"emission": [3, 2, 1]}, "veil": {"emission": 2, "double_sided": true, "alpha_mode": "blend", "alpha": 0.5}, "dim": {"emission": 0.2}},
        "objects": [{"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 0], "material": "floor"},
                    {"shape": "plane", "point": [0, 0, -4], "normal": [0, 0, 1], "material": "dim"},
                    {"shape": "quad", "corner": [0.5, 0.5, 1], "u": [1.5, 0, 0], "v": [0, 1, 0], "material": "glass"},
                    {"shape": "sphere", "center": [-1.5, 0.5, -1], "radius": 0.5, "material": "mirror"},
                    {"shape": "quad", "corner": [-2, 1, 0], "u": [1.5, 0, 0], "v": [0, 0, 2], "material": "leaf"},
                    {"shape": "box", "min": [2, 1, -2], "max": [3, 2, 0], "material": "lamp"},
                    {"shape": "triangle", "vertices": [[-2, 2, 0], [1, 3, 0], [0, 2, -3]], "colors": [[1, 0, 0], 1, 0.2], "material": "veil"}],
        "lights": [{"type": "sun", "direction": [1, -2, -1], "angle": 40}, {"type": "spot", "position": [-3, 3, 2], "direction": [1, -1, 0], "radius": 1, "intensity": 20}])");
    const Image reference = shrunk(render(scene, 512), 4, 4);
    for (const auto& [sampling, shadowRays] :
         {std::pair(Sampling::Bsdf, 1), {Sampling::Uniform, 1}, {Sampling::Mis, 3}}) {
        scene.render.sampling = sampling;
        scene.render.lightSamples = shadowRays;
        const Image image = shrunk(render(scene, shadowRays > 1 ? 256 : 2048), 4, 4);
        EXPECT_TRUE(near(meanOf(image) / meanOf(reference), vec3(1), 0.006F)) << static_cast<int>(sampling);
        EXPECT_LT(relativeError(image, reference), 2e-4) << static_cast<int>(sampling);
    }
}

TEST_F(Transport, ACoarseSmoothMeshHasNoBlackRimAndNoFacetedShadowEdge) {
    Scene scene =
        single(replaced(ball, "1.5", "1"), R"("color": 1)",
               R"("sky": {"color": 0}, "lights": [{"type": "sun", "direction": [-1, -0.3, -0.1], "intensity": 3.14}])");
    scene.film.width = scene.film.height = 48;
    scene.camera.fov = 7;
    const Image round = render(scene, 16);
    scene.objects = {objectOf(smoothed(sphereMesh(8)), "m")};
    const Image coarse = render(scene, 16);
    for (size_t i = 0; i < round.pixels.size(); ++i) ASSERT_NEAR(coarse.pixels[i].r, round.pixels[i].r, 0.03) << i;

    scene = single(ball, R"("type": "mirror")");
    scene.objects = {objectOf(smoothed(sphereMesh(5)), "m")};
    for (const vec3 pixel : render(scene, 16).pixels) ASSERT_NEAR(pixel.r, 1, 1e-3);
}

TEST_F(Transport, ASceneAtMapCoordinatesLooksAsItDoesAtTheOrigin) {
    const auto at = [](glm::dvec3 place) {
        const auto point = [&](glm::dvec3 p) {
            return fmt::format("[{}, {}, {}]", place.x + p.x, place.y + p.y, place.z + p.z);
        };
        Scene scene = sceneOf(fmt::format(
            R"("camera": {{"position": {}, "target": {}}}, "film": {{"width": 32, "height": 32}}, "sky": {{"color": 0}},
            "lights": [{{"position": {}, "intensity": 20}}], "render": {{"guiding": false}},
            "objects": [{{"shape": "box", "min": {}, "max": {}}}, {{"shape": "sphere", "center": {}, "radius": 0.3}}])",
            point({0, 3.1, 4.2}), point({0, 0, 0}), point({2.2, 3, 0}), point({-3, -2, -3}), point({3, -0.9, 3}),
            point({1.1, 0, 0.7})));
        scene.objects.push_back(objectOf(sphereMesh(8)));
        scene.objects.back().translate = place;
        return render(scene, 16);
    };
    EXPECT_LT(relativeError(at({1842022.3, 10, -5173301.1}), at({0, 0, 0})), 1e-4);
}

TEST_F(Transport, OfTwoFacesBackToBackTheOneThatLooksAtTheRayIsSeen) {
    Scene scene = single(wall, R"("color": [1, 0, 0])");
    scene.materials["back"].color = {0, 0, 1};
    scene.objects.push_back(scene.objects[0]);
    scene.objects[1].material = "back";
    std::swap(scene.objects[1].u, scene.objects[1].v);
    for (const float turn : {25.0F, 205.0F}) {
        for (Object& object : scene.objects) object.rotate = {10, turn, 40};
        EXPECT_TRUE(near(meanOf(render(scene, 4)), turn < 90 ? vec3(1, 0, 0) : vec3(0, 0, 1)));
    }
}

}  // namespace
}  // namespace lucida::test
