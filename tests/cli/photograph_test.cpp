#include "io/scene/scene_identity.h"
#include "io/scene/scene_writer.h"
#include "scene/product.h"
#include "support/command.h"

namespace lucida::test {
namespace {

class Photograph : public Command {
protected:
    ByteImage picture(const std::string& arguments) {
        succeed("render " + arguments + " -o picture.png");
        return decodeByteImage(readFile(folder / "picture.png"));
    }

    // The middle of its light, in pixels from the top left corner.
    vec2 middleOf(const std::string& file) {
        const Image light = image(file);
        vec3 sum(0);
        for (int y = 0; y < light.height; ++y) {
            for (int x = 0; x < light.width; ++x) sum += light.at(x, y).r * vec3(vec2(x, y) + 0.5F, 1);
        }
        return vec2(sum) / sum.z;
    }

    // A small red lamp up and to the right, and a dim green one in the middle.
    std::string dot = folder.write("dot.json", R"({"version": 1, "sky": {"color": 0}, "still": {"samples": 16},
        "film": {"width": 64, "height": 32, "filter": "box", "tonemap": "none"},
        "camera": {"position": [0, 0, 4], "target": [0, 0, 0], "focal_length": 24},
        "materials": {"red": {"color": 0, "emission": [50, 0, 0]}, "green": {"color": 0, "emission": [0, 0.1, 0]}},
        "objects": [{"shape": "sphere", "center": [1, 0.5, 0], "radius": 0.2, "material": "red"},
                    {"shape": "sphere", "center": [-1, -0.5, 0], "radius": 0.2, "material": "green"}]})");
};

TEST_F(Photograph, EachLensPutsAPointWhereItsFormulaSays) {
    const float fisheye = 32 * std::atan(std::sqrt(1.25F) / 4) / pi / std::sqrt(1.25F);
    const float bent = 1 + 2 * 1.25F / 16;
    for (const auto& [keys, expected] : std::map<std::string, vec2>{
             {"camera.shift=0", {40, 12}},
             {"camera.shift=[0.25,0.125]", {32, 16}},
             {"camera.intrinsics=[40,16,9.5,19.5]", {20, 18}},
             {"camera.distortion=[2,0,0,0,0]", {32 + 8 * bent, 16 - 4 * bent}},
             {"camera.target=[0,1,0] --set camera.level=true", {40, 20}},
             {"camera.projection=fisheye --set camera.fov=180", {32 + fisheye, 16 - 0.5F * fisheye}},
             {"camera.projection=panorama", {32 + 32 * std::atan(0.25F) / pi, 16 - 32 * std::atan(0.1213F) / pi}}}) {
        succeed("render dot.json -o a.exr --set " + keys);
        EXPECT_LT(glm::distance(middleOf("a.exr"), expected), 0.2) << keys;
    }
}

TEST_F(Photograph, TheFinishChangesEightBitFilesAlone) {
    const std::string finish = " --set film.bloom=0.2 --set film.contrast=1.5 --set film.white_balance=3000";
    EXPECT_EQ(picture("dot.json -o plain.exr").at(44, 12).r, 0);
    EXPECT_GT(picture("dot.json -o finished.exr" + finish).at(44, 12).r, 20);
    EXPECT_EQ(image("plain.exr").pixels, image("finished.exr").pixels);

    const glm::u8vec4 plain = picture("grey.json --spp 1").at(10, 5);
    const glm::u8vec4 cooled = picture("grey.json --spp 1 --set film.white_balance=3000").at(10, 5);
    EXPECT_GT(cooled.b, cooled.r + 30);
    EXPECT_GT(picture("grey.json --spp 1 --set film.contrast=1.5").at(10, 5).g, plain.g + 20);
    const ByteImage vignetted = picture("grey.json --spp 1 --set film.vignette=0.8");
    EXPECT_NEAR(vignetted.at(10, 5).g, plain.g, 1);
    EXPECT_LT(vignetted.at(0, 0).g, plain.g - 40);
    const ByteImage graded = picture("grey.json --spp 1 --set film.background=solid --set film.gradient=0");
    EXPECT_GT(graded.at(10, 0).g, 250);
    EXPECT_LT(graded.at(10, 9).g, 30);
}

TEST_F(Photograph, AutomaticExposureMakesAnyEvenSkyAMiddleGrey) {
    for (const std::string sky : {"0.001", "20000"})
        EXPECT_NEAR(
            picture("grey.json --spp 1 --set film.exposure=0 --set film.auto_exposure=true --set sky.color=" + sky)
                .at(3, 3)
                .g,
            118, 2);
}

TEST_F(Photograph, ASequenceIsMeteredOnce) {
    succeed(
        "render grey.json --spp 1 --set film.exposure=0 --set film.auto_exposure=true --sweep sky.color=5,10 -o "
        "'a#.png'");
    EXPECT_NEAR(decodeByteImage(readFile(folder / "a1.png")).at(3, 3).g, 118, 2);
    EXPECT_NEAR(decodeByteImage(readFile(folder / "a2.png")).at(3, 3).g, 162, 2);
}

TEST(Spin, LeavesWallsAndLampsButTakesAPrintedSheet) {
    Scene scene = sceneOf(R"("materials": {"lamp": {"emission": 5}}, "objects": [
        {"shape": "box", "min": [-1, 0, -1], "max": [1, 2, 1]},
        {"shape": "quad", "corner": [0, 1, 1.01], "u": [0.5, 0, 0], "v": [0, 0.5, 0]},
        {"shape": "quad", "corner": [-5, 0, -5], "u": [10, 0, 0], "v": [0, 5, 0]},
        {"shape": "sphere", "center": [4, 4, 0], "radius": 0.5, "material": "lamp"}])");
    spinProduct(scene, productBounds(scene).center(), 30);
    for (size_t i = 0; i < 4; ++i) EXPECT_NEAR(scene.objects[i].rotate.y, i < 2 ? 30 : 0, 1e-3) << i;
}

TEST_F(Photograph, TheStudioTakesAFlatProductAndFramesItForAnyLens) {
    std::string phone;
    for (int i = 0; i < 8; ++i) phone += fmt::format("v {} {} {}\n", i % 2 * 70, (i & 2) * 4, i / 4 * 150);
    folder.write("phone.obj", phone + "f 1 5 7 3\nf 2 4 8 6\nf 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\nf 5 6 8 7\n");
    const auto coveredAt = [&](const std::string& millimetres) {
        const ByteImage seen = picture(
            "phone.obj --studio --size 64x48 --spp 4 --set objects.1.catcher.fade=1 --set camera.focal_length=" +
            millimetres);
        EXPECT_EQ(seen.at(0, 0), glm::u8vec4(255));
        return static_cast<double>(std::ranges::count_if(seen.pixels, [](glm::u8vec4 c) { return c.g < 250; }));
    };
    EXPECT_NEAR(coveredAt("35") / coveredAt("200"), 1, 0.35);
}

TEST_F(Photograph, ASpinTurnsTheProductOverItsArc) {
    succeed("render dot.json --spin --arc 180 --frames 3 --ease -o 'a#.exr'");
    EXPECT_LT(glm::distance(middleOf("a1.exr"), vec2(40, 12)), 0.2);
    EXPECT_LT(glm::distance(middleOf("a2.exr"), vec2(32, 10.67)), 0.2);
    EXPECT_LT(glm::distance(middleOf("a3.exr"), vec2(24, 12)), 0.2);
}

TEST_F(Photograph, TheStudioKeepsARedAndEndsItsShadowInsideTheFrame) {
    folder.write("red.mtl", "newmtl red\nKd 0.6 0.01 0.02\n");
    folder.write(
        "red.obj",
        "mtllib red.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 0 1\nv 0 1 0\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n");
    const ByteImage studio = picture("red.obj --studio --size 64x48 --spp 16 --denoiser builtin");
    const auto count = [&](const auto& holds) { return std::ranges::count_if(studio.pixels, holds); };
    EXPECT_GT(count([](glm::u8vec4 c) { return c.r > 150 && c.g < 50; }), 150);
    EXPECT_GT(count([](glm::u8vec4 c) { return c.r == c.g && c.r < 252; }), 10);
    for (int x = 0; x < 64; ++x) EXPECT_EQ(studio.at(x, 47), glm::u8vec4(255)) << x;
}

TEST_F(Photograph, DenoisingSmoothsTheOutlineOfALamp) {
    const std::string lamp = "dot.json --set objects.0.radius=1.3 --set film.filter=blackman-harris ";
    const ByteImage reference = picture(lamp + "--spp 512");
    const auto errorOf = [&](const ByteImage& other) {
        double sum = 0;
        for (size_t i = 0; i < other.pixels.size(); ++i) sum += std::pow(other.pixels[i].r - reference.pixels[i].r, 2);
        return sum;
    };
    EXPECT_LT(errorOf(picture(lamp + "--denoiser builtin")), 0.8 * errorOf(picture(lamp)));
}

TEST(Look, HoldsOnlyWhatDiffers) {
    const Scene original = sceneOf(R"("materials": {"a": {"color": 0.5}, "b": {"color": 0.25}})");
    Scene scene = original;
    scene.materials["a"].color = Color(1);
    keepLook(scene, "white", original);
    const nlohmann::json look = nlohmann::json::parse(sceneText(scene, "."))["looks"]["white"];
    EXPECT_EQ(look.size(), 1) << look;
    EXPECT_TRUE(contains(look.dump(), {"materials.a"}));
}

TEST(Identity, OfBrushedSteelFromBeforeItsGrainStillMatches) {
    const Scene scene = sceneOf(R"("materials": {"m": {"preset": "brushed steel"}},
        "objects": [{"shape": "sphere", "center": [0, 0, 0], "radius": 1, "material": "m"}])");
    nlohmann::json stored = nlohmann::json::parse(identityOf(scene, 0));
    stored["materials"]["m"]["maps"].erase("base_color");
    stored["materials"]["m"]["base_color"] = {0.562, 0.565, 0.578};
    EXPECT_EQ(differenceBetween(stored.dump(), identityOf(scene, 0)), "");
    stored["materials"]["m"]["roughness"] = 0.9;
    EXPECT_NE(differenceBetween(stored.dump(), identityOf(scene, 0)), "");
}

}  // namespace
}  // namespace lucida::test
