#include "support/gpu.h"

namespace lucida::test {
namespace {

class Textures : public GpuTest {
protected:
    // A square that fills the view, with (0, 0) of its UVs at the top left.
    static Scene square(const Material& material) {
        Mesh mesh{.positions = {{-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}, {1, 1, 0}}, .triangles = {{0, 1, 2}, {0, 2, 3}}};
        mesh.uvs = {{{{0, 0}, {0, 1}, {1, 1}, {1, 0}}, std::vector<vec2>(4, {0.75F, 0.25F})}};
        deriveTangents(mesh, 0);
        Scene scene = sceneOf(headOn(R"("sky": {"color": 1})"));
        scene.materials["m"] = material;
        scene.objects = {objectOf(mesh, "m")};
        return scene;
    }

    static Texture texture(const ByteImage& image = chart()) {
        return {.image = std::make_shared<TextureImage>(TextureImage{image}), .nearest = true};
    }
    static Image shown(const Texture& map) {
        return render(square({.color = Color(1), .textures = {{Slot::Color, map}}}), 4);
    }
};

TEST_F(Textures, AreUprightAndSrgb) {
    const Image image = shown(texture());
    EXPECT_TRUE(near(quarterOf(image, 0, 0), {1, 0, 0}, 1e-3F));
    EXPECT_TRUE(near(quarterOf(image, 1, 0), {0, 1, 0}, 1e-3F));
    EXPECT_TRUE(near(quarterOf(image, 1, 1), vec3(0.2159F), 1e-3F));
}

TEST_F(Textures, FollowTheirSamplerTransformAndUvSet) {
    Texture map = texture();
    map.transform[2] = {-1, 0, 1};
    EXPECT_TRUE(near(quarterOf(shown(map), 1, 0), {0, 1, 0}, 1e-3F));
    map.wrapU = Wrap::Clamp;
    EXPECT_TRUE(near(quarterOf(shown(map), 1, 0), {1, 0, 0}, 1e-3F));
    map.wrapU = Wrap::Mirror;
    EXPECT_TRUE(near(quarterOf(shown(map), 0, 0), {0, 1, 0}, 1e-3F));
    map = texture();
    map.uvSet = 1;
    EXPECT_TRUE(near(meanOf(shown(map)), {0, 1, 0}, 1e-3F));
    map.nearest = false;
    map.transform[2] = {-0.25F, 0, 1};
    EXPECT_TRUE(near(meanOf(shown(map)), {0.5F, 0.5F, 0}, 1e-3F));  // filtered after decoding
}

TEST_F(Textures, ANormalMapsGreenPointsUpAlsoInAMirrorImage) {
    Scene scene = square({.color = Color(1), .textures = {{Slot::Normal, texture({1, 1, {189, 189, 221, 255}})}}});
    scene.sky.emission = 0;
    scene.render.maxBounces = 1;
    scene.lights = {{.type = LightType::Sun, .direction = {-0.48F, -0.48F, -0.73F}, .intensity = pi}};
    EXPECT_NEAR(meanOf(render(scene, 1)).r, 1, 2e-3);
    scene.objects[0].scale.x = -1;
    scene.lights[0].direction.x *= -1;
    EXPECT_NEAR(meanOf(render(scene, 1)).r, 1, 2e-3);
}

TEST_F(Textures, AlphaCutsAndBlendsInShadowsToo) {
    Scene scene = square({.color = Color(0),
                          .alphaMode = AlphaMode::Blend,
                          .textures = {{Slot::Color, texture({1, 1, {0, 0, 0, 102}})}}});
    EXPECT_NEAR(meanOf(render(scene, 128)).r, 0.6, 0.01);
    scene.sky.emission = 0;
    scene.objects.push_back({.shape = Shape::Plane, .point = {0, 0, -1}, .normal = {0, 0, 1}});
    scene.lights = {{.type = LightType::Sun, .direction = {0, 0, -1}, .intensity = pi}};
    EXPECT_NEAR(meanOf(render(scene, 128)).r, 0.6 * 0.6 * 0.8, 0.01);
    scene.materials["m"].alphaMode = AlphaMode::Mask;
    EXPECT_NEAR(meanOf(render(scene, 2)).r, 0.8, 1e-4);
    scene.materials["m"].alphaCutoff = 0.3F;
    EXPECT_NEAR(meanOf(render(scene, 2)).r, 0, 1e-4);
}

// Traversal keeps one bit for each material of a mesh, so materials that are 32 apart share theirs.
TEST_F(Textures, AHoleOrAClearSheetOpensNoOtherMaterialOfItsMesh) {
    constexpr uint strips = 40;
    constexpr float width = 2.0F / strips;
    Mesh mesh;
    for (uint i = 0; i < strips; ++i) {
        const float left = width * static_cast<float>(i) - 1;
        mesh.positions.insert(mesh.positions.end(),
                              {{left, 1, 0}, {left, -1, 0}, {left + width, -1, 0}, {left + width, 1, 0}});
        mesh.triangles.insert(mesh.triangles.end(), {{4 * i, 4 * i + 1, 4 * i + 2}, {4 * i, 4 * i + 2, 4 * i + 3}});
        mesh.materials.insert(mesh.materials.end(), {i, i});
    }
    Model model = modelOf(mesh);
    model.materials.resize(strips);
    for (uint i = 0; i < strips; ++i) model.materials[i] = {std::to_string(i), {.color = Color(0)}};
    Material& hole = model.materials[33].material;
    hole.alphaMode = AlphaMode::Mask;
    hole.alpha = 0;
    Material& sheet = model.materials[34].material = defaultMaterial(MaterialType::Pbr);
    sheet.color = Color(1);
    sheet.transmission = 1;
    sheet.roughness = sheet.metallic = sheet.specular = 0;

    Scene scene = sceneOf(headOn(R"("sky": {"color": 0})"));
    scene.objects = {{.shape = Shape::Model, .model = std::make_shared<Model>(model)},
                     {.shape = Shape::Plane, .point = {0, 0, -1}, .normal = {0, 0, 1}}};
    scene.lights = {{.type = LightType::Sun, .direction = {0, 0, -1}, .intensity = pi}};
    EXPECT_NEAR(meanOf(render(scene, 64)).r, 0.8 * 2 / strips, 0.002);
    // Now the way from the sun to what the two openings show leads through strips 1 and 2.
    scene.lights[0].direction = glm::normalize(vec3(32 * width, 0, -1));
    EXPECT_NEAR(meanOf(render(scene, 64)).r, 0, 0.001);
}

TEST_F(Textures, OnlyCameraRaysPassACulledBack) {
    Scene scene = square({.color = Color(0), .backfaceCulling = true});
    EXPECT_NEAR(meanOf(render(scene, 2)).r, 0, 1e-4);
    scene.objects[0].rotate.y = 180;
    EXPECT_NEAR(meanOf(render(scene, 2)).r, 1, 1e-4);
    scene.materials["mirror"] = defaultMaterial(MaterialType::Mirror);
    scene.objects.push_back({.shape = Shape::Plane, .material = "mirror", .point = {0, 0, -1}, .normal = {0, 0, 1}});
    EXPECT_NEAR(meanOf(render(scene, 2)).r, 0, 1e-4);
}

TEST_F(Textures, ATexturedEmitterIsSampledAsALight) {
    Scene scene = square({.color = Color(0), .emission = Color(20), .textures = {{Slot::Emission, texture()}}});
    scene.objects[0].scale = {-0.5F, 0.5F, -1};
    scene.objects[0].translate = {1.6F, 0, 1};
    scene.objects.push_back({.shape = Shape::Plane, .normal = {0, 0, 1}});
    scene.sky.emission = 0;
    const Image sampled = render(scene, 256);
    scene.render.sampling = Sampling::Bsdf;
    const Image found = render(scene, 8192);
    EXPECT_LT(relativeError(shrunk(sampled, 2, 2), shrunk(found, 2, 2)), 2e-4);
    EXPECT_LT(2 * relativeError(sampled, found), relativeError(render(scene, 256), found));
}

TEST_F(Textures, AreReducedWithAWarningOnlyWhereTheDeviceIsTooSmall) {
    ByteImage stripes(600, 600, {255, 0, 0, 255});
    for (size_t i = 0; i < stripes.pixels.size(); i += 2) stripes.pixels[i].g = 255;
    const Scene scene = square({.color = Color(1), .textures = {{Slot::Color, texture(stripes)}}});
    gl::Device device = gl::currentDevice();
    Warnings warnings;
    Renderer(device).update(scene, warnings);
    EXPECT_TRUE(warnings.empty());
    device.textureSide = 256;
    Renderer small(device);
    small.update(scene, warnings);
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_TRUE(contains(warnings[0], {"reduced"}));
    accumulate(small, 1);
    EXPECT_TRUE(near(meanOf(small.image()), {1, 0.5F, 0}, 4e-3F));  // halved in linear light
}

TEST_F(Textures, KeepSixteenBitsAndFloats) {
    const auto glow = [](const TextureImage& image) {
        const Texture map{std::make_shared<TextureImage>(image)};
        return meanOf(
            render(square({.color = Color(0), .emission = Color(1), .textures = {{Slot::Emission, map}}}), 1));
    };
    EXPECT_TRUE(near(glow({Raster<vec4>(3, 2, {40, 0.25F, 0, 1})}), {40, 0.25F, 0}, 1e-3F));
    EXPECT_NEAR(glow({DeepImage(1, 1, {32768, 0, 0, 65535})}).r, linearFromSrgb(32768 / 65535.0F), 2e-4);
}

TEST_F(Textures, RepeatWithoutASeamAmongTheirNeighboursInTheAtlas) {
    Texture map = texture();
    map.nearest = false;
    map.transform = mat3(0);  // all at the corner, where the four pixels meet
    Scene scene = square({.color = Color(1), .textures = {{Slot::Color, map}}});
    for (int i = 1; i < 40; ++i)
        scene.materials[fmt::format("{}", i)].textures[Slot::Color] =
            texture({7 * i, 1 + i % 5 * 40, {255, 255, 255, 255}});
    EXPECT_TRUE(near(meanOf(render(scene, 1)), vec3(1.2159F / 4), 4e-3F));
}

TEST_F(Textures, ANormalMapsSlopesTurnAndMirrorWithItsTransform) {
    Texture map = texture({1, 1, {204, 128, 230, 255}});  // leans to the image's right
    for (const auto& [transform, lean] :
         {std::pair(mat3(-3, 0, 0, 0, 1, 0, 0, 0, 1), vec2(-1, 0)), {mat3(0, -2, 0, 2, 0, 0, 0, 0, 1), {0, -1}}}) {
        map.transform = transform;
        Scene scene = square({.color = Color(1), .textures = {{Slot::Normal, map}}});
        scene.sky.emission = 0;
        scene.render.maxBounces = 1;
        scene.lights = {{.type = LightType::Sun, .direction = -vec3(0.6F * lean, 0.8F), .intensity = pi}};
        EXPECT_NEAR(meanOf(render(scene, 1)).r, 1, 2e-3);
    }
}

TEST_F(Textures, ShadowRaysFindTheBrightSpotOfAnEmissiveMap) {
    ByteImage spot(256, 256, {0, 0, 0, 255});
    spot.at(64, 191) = {255, 255, 255, 255};
    for (const Wrap wrap : {Wrap::Repeat, Wrap::Mirror}) {
        Texture map = texture(spot);
        map.wrapU = wrap;
        map.transform[2] = {-1, 2, 1};
        // One pixel, of (1 / 128)^2, shines down from 20 units up.
        Scene scene =
            square({.color = Color(0), .emission = Color(pi * 400 * 128 * 128), .textures = {{Slot::Emission, map}}});
        scene.objects[0].scale.z = -1;
        scene.objects[0].translate.z = 20;
        scene.objects.push_back({.shape = Shape::Plane, .normal = {0, 0, 1}});
        scene.sky.emission = 0;
        EXPECT_LT(relativeError(render(scene, 64), Image(16, 16, vec3(0.79F))), 0.1);
        EXPECT_NEAR(meanOf(render(scene, 64)).r, 0.795, 0.02);
    }
}

}  // namespace
}  // namespace lucida::test
