#include "output/still.h"

#include <numeric>

#include "generate/random_scene.h"
#include "io/image/exr_channels.h"
#include "io/image/image_reader.h"
#include "render/oidn.h"
#include "support/gpu.h"

namespace lucida::test {
namespace {

class Stills : public GpuTest {
protected:
    Channels shoot(const Scene& scene, StillOptions options) {
        options.outputs.emplace_back(folder / "a.exr");
        Warnings warnings;
        for (Still still(renderer, darkroom, scene, options, warnings); !still.advance(1);) {
        }
        return readExrRows(folder / "a.exr", 0, scene.film.height);
    }
    Image picture(const Scene& scene, const StillOptions& options) {
        shoot(scene, options);
        return decodeImage(readFile(folder / "a.exr"));
    }
    static Scene cornell(int side) {
        Assets assets;
        Scene scene = loadScene("builtin:cornell", {"render.guiding=false"}, assets);
        scene.film.width = scene.film.height = side;
        return scene;
    }
    // By how much the denoiser divides the error at 8 samples. It must not add to that of many.
    double gainOf(Denoiser denoiser) {
        Scene scene = cornell(64);
        scene.render.seed = 1;
        const Image reference = picture(scene, {.samples = 768});
        scene.render.seed = 0;
        const double few = relativeError(picture(scene, {.samples = 8}), reference);
        const double many = relativeError(picture(scene, {.samples = 192}), reference);
        const Image accumulated = renderer.image();
        scene.still.denoiser = denoiser;
        EXPECT_LT(relativeError(picture(scene, {.samples = 192}), reference), many);
        EXPECT_EQ(renderer.image(), accumulated);
        return few / relativeError(picture(scene, {.samples = 8}), reference);
    }

    Folder folder;
    Renderer renderer;
    Darkroom darkroom;
};

TEST_F(Stills, TheBuiltInDenoiserCutsTheError) {
    EXPECT_GT(gainOf(Denoiser::Builtin), 2.5);
}

TEST_F(Stills, OpenImageDenoiseCutsTheError) {
    LUCIDA_SKIP_IF(!oidn::isInstalled(), "Open Image Denoise is not installed");
    EXPECT_GT(gainOf(Denoiser::Oidn), 4);
}

TEST_F(Stills, TheSurfaceLayersLookThroughAMirror) {
    const Channels layers =
        shoot(sceneOf(headOn(R"("materials": {"m": {"type": "mirror"}, "red": {"color": [0.5, 0, 0]}},
        "objects": [{"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 1], "material": "m"},
                    {"shape": "plane", "point": [0, 9, 0], "normal": [0, -1, 0], "material": "red"}])")),
              {.samples = 2, .hasLayers = true});
    EXPECT_NEAR(layers.at("albedo.R").at(8, 8), 0.5, 1e-4);
    EXPECT_NEAR(layers.at("normal.Y").at(8, 8), -1, 1e-4);
    EXPECT_EQ(layers.at("id").at(8, 8), 1);
}

TEST_F(Stills, LayersSplitTheLightByBounceAndGiveDepth) {
    Scene scene = cornell(16);
    const Channels layers = shoot(scene, {.samples = 64, .hasLayers = true});
    const auto meanOfLayer = [&](const std::string& name) {
        return std::reduce(layers.at(name).pixels.begin(), layers.at(name).pixels.end()) / 256;
    };
    int bounces = 0;
    for (const std::string name : {"emission", "direct", "bounce2"}) {
        scene.render.onlyBounce = bounces++;
        const float expected = meanOf(render(scene, 64)).g;
        EXPECT_NEAR(meanOfLayer(name + ".G"), expected, 0.05 * expected) << name;
    }
    EXPECT_NEAR(
        meanOfLayer("emission.G") + meanOfLayer("direct.G") + meanOfLayer("bounce2.G") + meanOfLayer("bounce3plus.G"),
        meanOfLayer("G"), 1e-5);

    scene = sceneOf(headOn(R"("objects": [{"shape": "sphere", "center": [9, 9, 9], "radius": 1},
        {"shape": "quad", "corner": [0, -2, -1], "u": [2, 0, 0], "v": [0, 4, 0]}])"));
    const Channels flat = shoot(scene, {.samples = 1, .hasLayers = true});
    EXPECT_NEAR(flat.at("Z").at(12, 3), scene.camera.position.z + 1, 1e-3);
    EXPECT_EQ(flat.at("id").at(12, 3), 2);
    EXPECT_EQ(flat.at("id").at(3, 3), 0);
}

// A ball of radius r whose centre is h above a point hides (r / h)^2 of its uniform sky.
TEST_F(Stills, ACatchersAlphaIsTheShareOfLightThatItLoses) {
    Scene scene = sceneOf(R"("camera": {"position": [0, 0.5, 4], "target": [0, 0, 0], "fov": 0.05}, "sky": {"color": 3},
        "film": {"width": 4, "height": 4, "background": "transparent"},
        "objects": [{"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 0], "shadow_catcher": true},
                    {"shape": "sphere", "center": [0, 2, 0], "radius": 1}])");
    const Channels clear = shoot(scene, {.samples = 1024});
    EXPECT_NEAR(clear.at("A").at(2, 2), 0.25, 0.01);
    EXPECT_EQ(clear.at("R").at(2, 2), 0);
    scene.film.background = Background::Color;
    scene.film.backgroundColor = Color(2);
    EXPECT_NEAR(shoot(scene, {.samples = 1024}).at("R").at(2, 2), 1.5, 0.02);
}

TEST_F(Stills, AnExrIsPremultipliedAndAPngIsNot) {
    Scene scene = sceneOf(headOn(R"("materials": {"m": {"color": 0, "emission": 0.5}},
        "objects": [{"shape": "quad", "corner": [0.0625, -2, 0], "u": [2, 0, 0], "v": [0, 4, 0], "material": "m"}])"));
    scene.film.background = Background::Transparent;
    scene.film.display.tonemap = Tonemap::None;
    const Channels channels = shoot(scene, {.outputs = {folder / "a.png"}, .samples = 64});
    EXPECT_NEAR(channels.at("A").at(8, 8), 0.5, 0.02);
    EXPECT_NEAR(channels.at("R").at(8, 8), 0.5 * channels.at("A").at(8, 8), 1e-5);
    const ByteImage png = decodeByteImage(readFile(folder / "a.png"));
    EXPECT_NEAR(png.at(8, 8).r, 188, 1);
    EXPECT_NEAR(png.at(8, 8).a, 128, 5);
    EXPECT_EQ(png.at(2, 8).a, 0);
}

TEST_F(Stills, BladesShapeTheBlur) {
    Scene scene =
        sceneOf(R"("camera": {"position": [0, 0, 4], "target": [0, 0, 0], "aperture": 1.2, "focus_distance": 2},
        "film": {"width": 32, "height": 32, "filter": "box"}, "sky": {"color": 0}, "materials": {"m": {"color": 0, "emission": 1}},
        "objects": [{"shape": "sphere", "center": [0, 0, 0], "radius": 0.1, "material": "m"}])");
    const auto levelOfBlur = [&](int blades) {
        scene.camera.blades = blades;
        const Image image = render(scene, 1024);
        float sum = 0;
        for (int i = 0; i < 36; ++i) sum += image.at(13 + i % 6, 13 + i / 6).r;
        return sum;
    };
    // The same light falls on the area of a square in place of its circle's.
    EXPECT_NEAR(levelOfBlur(4) / levelOfBlur(0), pi / 2, 0.15);
}

TEST_F(Stills, AComparisonHasOneModeInEachHalf) {
    Scene scene = sceneOf(headOn(R"("sky": {"color": 0}, "lights": [{"type": "sun", "direction": [0, 0, -1]}],
        "objects": [{"shape": "plane", "point": [0, 0, 0], "normal": [0, 0, 1]}])"));
    scene.render.compare = Sampling::Bsdf;
    const Image image = render(scene, 2);
    EXPECT_TRUE(near(image.at(7, 3), vec3(0.8F / pi)));
    EXPECT_EQ(image.at(8, 3), vec3(0));  // without shadow rays, a light of no size is never found
}

TEST_F(Stills, APictureLargerThanTheDevicesTexturesEqualsOneThatIsNot) {
    Scene scene = cornell(12);
    scene.film.width = 500;
    const Image whole = picture(scene, {.outputs = {folder / "whole.png"}, .samples = 2});
    gl::Device small = gl::currentDevice();
    small.textureSide = 400;
    Renderer cramped(small);
    Warnings warnings;
    const StillOptions options{
        .outputs = {folder / "tiled.exr", folder / "tiled.png"}, .samples = 2, .mostPixels = 2500};
    for (Still still(cramped, darkroom, scene, options, warnings); !still.advance(1);)
        ASSERT_LE(cramped.layers().size().y, 5);
    EXPECT_LT(relativeError(decodeImage(readFile(folder / "tiled.exr")), whole), 1e-10);
    EXPECT_LE(largestDifference(decodeByteImage(readFile(folder / "tiled.png")),
                                decodeByteImage(readFile(folder / "whole.png"))),
              1);
}

TEST_F(Stills, AResumedRenderThatLearnsIsAsGoodAsOneInAPiece) {
    Scene scene = cornell(48);
    scene.render.seed = 1;
    const Image reference = picture(scene, {.samples = 512});
    scene.render = {};
    const double error = relativeError(picture(scene, {.samples = 32}), reference);
    shoot(scene, {.samples = 11, .checkpoint = folder / "c"});
    Warnings warnings;
    Renderer fresh;
    EXPECT_EQ(Still(fresh, darkroom, scene, {.outputs = {folder / "b.exr"}, .checkpoint = folder / "c"}, warnings)
                  .progress()
                  .samples,
              11);
    EXPECT_EQ(fresh.image(), renderer.image());
    EXPECT_LT(relativeError(picture(scene, {.samples = 32, .checkpoint = folder / "c"}), reference), 1.2 * error);
}

TEST_F(Stills, AStoppedPictureKeepsTheTilesOfItsCheckpoints) {
    const Scene scene = cornell(32);
    StillOptions options{.samples = 2, .checkpoint = folder / "c", .mostPixels = 256};
    const Image before = picture(scene, options);
    options.samples = 1000;
    options.outputs = {folder / "stopped.exr"};
    for (const bool hasCheckpoints : {true, false}) {
        if (!hasCheckpoints) std::filesystem::remove(folder / "c.tile2");
        Warnings warnings;
        Still still(renderer, darkroom, scene, options, warnings);
        for (still.stop(); !still.advance(1);) {
        }
        EXPECT_EQ(decodeImage(readFile(folder / "stopped.exr")) == before, hasCheckpoints);
        EXPECT_EQ(warnings.empty(), hasCheckpoints);
    }
}

TEST_F(Stills, ALostContextLeavesTheLastGoodFiles) {
    const Scene scene = cornell(8);
    shoot(scene, {.samples = 1, .checkpoint = folder / "c"});
    const std::string before = readFile(folder / "a.exr") + readFile(folder / "c");
    Warnings warnings;
    Still still(renderer, darkroom, scene,
                {.outputs = {folder / "a.exr"}, .checkpoint = folder / "c", .checkpointSeconds = 0}, warnings);
    const auto real = std::exchange(glad_glGetError, [] { return GLenum{0x0507}; });
    EXPECT_TRUE(contains(errorOf([&] { still.advance(1); }), {"device was reset"}));
    glad_glGetError = real;
    EXPECT_EQ(readFile(folder / "a.exr") + readFile(folder / "c"), before);
}

TEST_F(Stills, APictureCarriesItsScene) {
    Scene scene = cornell(8);
    scene.still.samples = 2;
    scene.objects[0].name = "100% \"caf\xC3\xA9\"";
    scene.views["side"] = {.position = {5, 1, 0}};
    shoot(scene, {.outputs = {folder / "a.png"}});
    Assets assets;
    for (const char* name : {"a.png", "a.exr"}) EXPECT_EQ(loadScene(folder / name, {}, assets), scene) << name;
}

TEST_F(Stills, RandomScenesAreNeitherBlackNorBlownOut) {
    Presenter presenter;
    for (uint seed = 0; seed < 60; ++seed) {
        Scene scene = randomScene(seed);
        scene.film.width = 32;
        scene.film.height = 18;
        Warnings warnings;
        renderer.update(scene, warnings);
        accumulate(renderer, 8);
        std::vector<float> levels;
        for (const vec4 pixel : presenter.develop(renderer.accumulation(), scene.film).pixels)
            levels.push_back(average(pixel));
        std::ranges::sort(levels);
        EXPECT_GT(levels[levels.size() * 9 / 10], 50) << seed;
        EXPECT_LT(levels[levels.size() * 9 / 10], 245) << seed;
    }
}

TEST_F(Stills, OpenImageDenoiseLeavesNoSeamBetweenTiles) {
    LUCIDA_SKIP_IF(!oidn::isInstalled(), "Open Image Denoise is not installed");
    Scene scene = cornell(600);
    scene.film.width = 24;
    scene.still.denoiser = Denoiser::Oidn;
    const Image inTwo = picture(scene, {.samples = 2, .mostPixels = 24 * 300});
    EXPECT_LT(relativeError(picture(scene, {.samples = 2, .mostPixels = 24 * 130}), inTwo), 1e-7);
}

}  // namespace
}  // namespace lucida::test
