#include <functional>

#include "edit/content.h"
#include "edit/materials.h"
#include "edit/undo_history.h"
#include "io/scene/scene_writer.h"
#include "render/presenter.h"
#include "support/gpu.h"

namespace lucida::test {
namespace {

class Accumulation : public GpuTest {
protected:
    Accumulation() {
        scene.objects.push_back(objectOf(sphereMesh(6), "b"));
        apply();
        accumulate(renderer, 2);
    }

    bool apply() { return renderer.update(scene, warnings); }

    Scene scene =
        sceneOf(R"("camera": {"position": [0, 2, 6], "target": [0, 0, 0]}, "film": {"width": 40, "height": 24},
        "materials": {"a": {"type": "phong"}, "b": {"color": 0.4}}, "lights": [{"position": [2, 3, 2]}],
        "objects": [{"shape": "plane", "point": [0, -1, 0], "normal": [0, 1, 0], "material": "a"}])");
    Renderer renderer;
    Warnings warnings;
};

const std::vector<std::function<void(Scene&)>> edits{
    [](Scene& s) { s.camera.position.x += 0.5F; },
    [](Scene& s) { s.camera.aperture += 0.1F; },
    [](Scene& s) { s.sky.rotation += 30; },
    [](Scene& s) { s.sky.emission = 1 - s.sky.emission; },
    [](Scene& s) { s.materials["a"].exponent *= 2; },
    [](Scene& s) { s.materials["b"].emission.r = 2 - s.materials["b"].emission.r; },
    [](Scene& s) { s.lights[0].intensity += 3; },
    [](Scene& s) { s.render.maxBounces = 14 - s.render.maxBounces; },
    [](Scene& s) { s.render.seed += 1; },
    [](Scene& s) { s.film.width = 73 - s.film.width; },
    [](Scene& s) { s.objects[1].translate.x += 0.3F; },
};

TEST_F(Accumulation, RestartsForEveryChangeOfThePictureAndBuildsNoMeshAgain) {
    for (size_t i = 0; i < edits.size(); ++i) {
        accumulate(renderer, 1);
        edits[i](scene);
        EXPECT_TRUE(apply()) << i;
        EXPECT_EQ(renderer.progress().samples, 0) << i;
        EXPECT_EQ(renderer.deviceScene().rebuilds().topLevel, i + 1 < edits.size() ? 1 : 2) << i;
    }
    EXPECT_EQ(renderer.deviceScene().rebuilds().meshes, 1);
}

TEST_F(Accumulation, GoesOnThroughAChangeOfTheDisplay) {
    const Image before = renderer.image();
    EXPECT_FALSE(apply());
    scene.film.display = {2, Tonemap::Reinhard};
    EXPECT_FALSE(apply());
    EXPECT_EQ(renderer.progress().samples, 2);
    EXPECT_EQ(renderer.image(), before);
}

TEST_F(Accumulation, AfterEditsItEqualsAFreshStart) {
    Random random(1);
    for (int round = 0; round < 4; ++round) {
        for (int i = 0; i < 5; ++i) {
            edits[random.below(static_cast<uint>(edits.size()))](scene);
            apply();
            renderer.sample(0);
        }
        accumulate(renderer, 8);
        EXPECT_LT(relativeError(renderer.image(), render(scene, 8)), 1e-6) << round;
    }
}

// What the viewer's menus and keys do. The first two objects and the first light stay, for `edits`.
void editContent(Scene& scene, Random& random) {
    const size_t owner = random.below(static_cast<uint>(ownersIn(scene)));
    const bool isSpare = owner > 1 && owner != scene.objects.size();
    switch (random.below(9)) {
        case 0: addShape(scene, static_cast<Shape>(random.below(5))); break;
        case 1: addLight(scene, static_cast<LightType>(random.below(3))); break;
        case 2: duplicate(scene, owner); break;
        case 3: isSpare ? remove(scene, owner) : move(scene, owner, random.point(0.3F)); break;
        case 4: hiddenOf(scene, owner) ^= true; break;
        case 5:
            scene.materials["b"] =
                Material{.type = MaterialType::Pbr, .roughness = random.between(0.1F, 1), .metallic = 1};
            break;
        case 6: scene.materials["b"] = retyped(scene.materials["b"], static_cast<MaterialType>(random.below(3))); break;
        case 7: scene.objects.back().material = "b"; break;
        default: scene.objects[1].overrides["default"].color.g = random.between(0, 1);
    }
}

TEST_F(Accumulation, AfterEditsUndosAndRedosItEqualsTheSavedScene) {
    const Folder folder;
    scene.objects[1] =
        sceneOf(R"("objects": [{"file": "m.obj"}])",
                pathFromUtf8(folder.write("models/m.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3")).parent_path())
            .objects[0];
    UndoHistory history(scene);
    Random random(2);
    for (int i = 0; i < 120; ++i) {
        const uint action = random.below(7);
        if (action < 2) edits[random.below(static_cast<uint>(edits.size()))](scene);
        if (action >= 2 && action < 5) editContent(scene, random);
        history.record(scene);
        if (action >= 5) scene = action == 5 ? history.undo() : history.redo();
        apply();
        if (i % 40 != 39) continue;
        saveScene(scene, folder / "saved.json");
        Assets assets;
        accumulate(renderer, 4);
        EXPECT_LT(relativeError(renderer.image(), render(loadScene(folder / "saved.json", {}, assets), 4)), 1e-6) << i;
    }
    EXPECT_GT(ownersIn(scene), 6);
    EXPECT_TRUE(contains(readFile(folder / "saved.json"), {R"("models/m.obj")"}));
}

TEST_F(Accumulation, DependsOnTheSeedAndNotOnHowDispatchesAreCut) {
    scene.film.width = 150;
    apply();
    int calls = 0;
    for (; renderer.progress().samples < 3; ++calls) renderer.sample(0);
    EXPECT_GE(calls, renderer.device().takesSoftwareKernels ? 6 : 3);
    for (const vec4 pixel : renderer.accumulation().read<vec4>().pixels) ASSERT_EQ(pixel.a, 3);
    EXPECT_EQ(renderer.image(), render(scene, 3));
    scene.render.seed = 1;
    EXPECT_NE(renderer.image(), render(scene, 3));
}

TEST_F(Accumulation, ReportsSamplesThatAreNotFinite) {
    scene.materials["b"].emission = Color(infinity);
    scene.render.sampling = Sampling::Bsdf;
    apply();
    accumulate(renderer, 1);
    EXPECT_GT(renderer.progress().discarded, 0);
    EXPECT_TRUE(isFinite(meanOf(renderer.image())));
}

using LongPaths = GpuTest;

TEST_F(LongPaths, SurviveADriversCapOnLoops) {
    // Each ray must test every one of these veils, which takes more rounds than Mesa 22 allows.
    Mesh veils;
    for (uint i = 0; i < 70000; ++i) {
        const float z = static_cast<float>(i) / 70000;
        veils.positions.insert(veils.positions.end(), {{-9, -9, z}, {9, -9, z}, {0, 9, z}});
        veils.triangles.push_back(3 * i + uvec3(0, 1, 2));
    }
    Scene scene = sceneOf(headOn(
        R"("sky": {"color": 2}, "render": {"guiding": false}, "materials": {"clear": {"alpha_mode": "mask", "alpha": 0}},
        "objects": [{"shape": "plane", "point": [0, 0, -1], "normal": [0, 0, 1]}])"));
    scene.film.width = scene.film.height = 4;
    scene.objects.push_back(objectOf(veils, "clear"));
    for (const Variant& variant : allVariants) {
        Renderer renderer(variant.device(), variant.schedule);
        Warnings warnings;
        renderer.update(scene, warnings);
        accumulate(renderer, 2);
        const Image image = renderer.image();
        for (const vec3 pixel : image.pixels) ASSERT_TRUE(near(pixel, vec3(1.6F), 1e-4F));
        EXPECT_EQ(renderer.progress().resumed, renderer.device().capsLoops ? 2 : 0);
    }
}

using Presentation = GpuTest;

TEST_F(Presentation, AppliesExposureTheCurveAndSrgb) {
    Image radiance(1, 3);
    radiance.pixels = {vec3(0), vec3(0.25F), vec3(1e5F)};
    gl::Texture texture(GL_RGBA32F, 1, 3);
    texture.write(radiance);
    Presenter presenter;
    const auto middle = [&](Display display) { return presenter.develop(texture, {.display = display}).at(0, 1).g; };
    EXPECT_NEAR(middle({1, Tonemap::None}), 188, 1);
    EXPECT_NEAR(middle({2, Tonemap::Reinhard}), 188, 1);
    EXPECT_NEAR(middle({std::log2(0.54F / 0.25F), Tonemap::Neutral}), 188, 1);
    EXPECT_NEAR(middle({std::log2(0.18F / 0.25F), Tonemap::Agx}), 128, 2);
    EXPECT_NEAR(middle({std::log2(0.18F / 0.25F), Tonemap::Aces}), 91, 2);
    for (const Tonemap curve : {Tonemap::Agx, Tonemap::Aces, Tonemap::Neutral, Tonemap::Reinhard}) {
        const ByteImage image = presenter.develop(texture, {.display = {0, curve}});
        EXPECT_EQ(image.at(0, 0).g, 0);
        EXPECT_GE(image.at(0, 2).g, 254);
    }
}

}  // namespace
}  // namespace lucida::test
