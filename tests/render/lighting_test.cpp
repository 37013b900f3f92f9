#include "support/gpu.h"

#include <fmt/ranges.h>

#include "support/support.h"

namespace lucida::test {
namespace {

// Two white tiles side by side, in the dark. One renderer serves a whole test, which saves compiling.
class Lighting : public GpuTest {
protected:
    Scene tiles(const std::string& lights) const {
        return sceneOf(headOn(R"("sky": {"color": 0}, "materials": {"white": {"color": 1}}, "objects": [
            {"name": "left", "shape": "quad", "corner": [-1, -1, 0], "u": [1, 0, 0], "v": [0, 2, 0], "material": "white"},
            {"name": "right", "shape": "quad", "corner": [0, -1, 0], "u": [1, 0, 0], "v": [0, 2, 0], "material": "white"}],
            "lights": [)" + lights +
                              "]"),
                       folder.path());
    }

    Image shot(const Scene& scene, int samples = 32) {
        renderer.update(scene, warnings);
        accumulate(renderer, samples);
        return renderer.image();
    }

    Folder folder;
    Warnings warnings;
    Renderer renderer;
    // From so far away, it makes the tiles show 1.
    const std::string lamp = R"("position": [0, 0, 100], "intensity": 31416)";
};

TEST_F(Lighting, ALinkedLightLeavesTheOtherObjectsDark) {
    for (const char* link : {R"("only": ["left"])", R"("except": ["right"])"}) {
        const Image image = shot(tiles("{" + lamp + ", " + link + "}"));
        EXPECT_TRUE(near(quarterOf(image, 0, 0), vec3(1), 0.01F)) << link;
        EXPECT_EQ(quarterOf(image, 1, 0), vec3(0)) << link;
    }
}

TEST_F(Lighting, AnotherMixRestartsNothingAndEqualsARenderWithIt) {
    Scene scene = tiles("{" + lamp + R"(, "group": "key", "color": [1, 0, 0]}, {)" + lamp + R"(, "color": [0, 1, 0]})");
    const vec3 before = meanOf(shot(scene, 64));
    scene.film.mix["key"] = Color(0.25F);
    EXPECT_FALSE(renderer.update(scene, warnings));
    EXPECT_EQ(renderer.progress().samples, 64);
    const vec3 remixed = meanOf(renderer.image());
    EXPECT_TRUE(near(remixed, before * vec3(0.25F, 1, 1), 1e-4F));
    EXPECT_NEAR(renderer.layers().byGroup.read().at("key").at(8, 8).r, 1, 0.2);
    renderer.forget();
    EXPECT_TRUE(near(meanOf(shot(scene, 64)), remixed, 0.01F));
}

TEST_F(Lighting, AProfileShinesAlongItsNadirAndAMapIsUpright) {
    folder.write("narrow.ies", "TILT=NONE\n1 -1 1 3 1 1 2 0 0 0\n1 1 10\n0 10 20\n0\n31416 31416 0\n");
    const std::string profiled = R"({"position": [0, 0, 100], "profile": "narrow.ies", "direction": )";
    EXPECT_TRUE(near(meanOf(shot(tiles(profiled + "[0, 0, -1]}"))), vec3(1), 0.01F));
    EXPECT_EQ(meanOf(shot(tiles(profiled + "[0, -1, -1]}"))), vec3(0));

    ByteImage halves(8, 8, glm::u8vec4(0, 0, 255, 255));
    for (int i = 0; i < 16; ++i) halves.at(i % 4, i / 4) = {255, 0, 0, 255};
    folder.write("corner.png", pngWithAlpha(halves));
    const Image seen = shot(tiles(
        R"({"type": "area", "position": [0, 0, 0.01], "direction": [0, 0, 1], "size": 2, "intensity": 4, "map": "corner.png"})"));
    EXPECT_TRUE(near(quarterOf(seen, 0, 0), {1, 0, 0}, 0.1F));
    EXPECT_TRUE(near(quarterOf(seen, 1, 0), {0, 0, 1}, 0.1F));
}

TEST_F(Lighting, ManyAreaLightsAreEachFoundByRays) {
    std::vector<std::string> lights(16);
    for (int i = 0; i < 16; ++i) {
        const int row = i / 4;
        lights[i] = fmt::format(
            R"({{"type": "area", "position": [{}, {}, 0.01], "direction": [0, 0, 1], "size": 0.5, "intensity": {}}})",
            0.5 * (i % 4) - 0.75, 0.75 - 0.5 * row, 0.25 * (i + 1));
    }
    const Image image = shot(tiles(fmt::format("{}", fmt::join(lights, ","))), 2);
    for (int i = 0; i < 16; ++i) EXPECT_NEAR(image.at(4 * (i % 4) + 2, 4 * (i / 4) + 2).r, i + 1, 0.01) << i;
}

// The sun grazes the front of a cube from the right, so only a rounded edge can face it.
TEST_F(Lighting, ARoundedEdgeCatchesTheLightThatItsFaceMisses) {
    Scene scene = sceneOf(headOn(R"("render": {"max_bounces": 1}, "sky": {"color": 0},
        "materials": {"m": {"color": 1, "edge_radius": 0.3}},
        "lights": [{"type": "sun", "direction": [-1, 0, -0.1], "intensity": 3.1416}],
        "objects": [{"shape": "box", "min": [-1, -1, -2], "max": [1, 1, 0], "material": "m"}])"));
    const Image rounded = shot(scene);
    EXPECT_NEAR(rounded.at(8, 8).r, 0.0995, 0.002);
    EXPECT_GT(rounded.at(15, 8).r, 0.4);
    EXPECT_LT(rounded.at(0, 8).r, 0.01);
    scene.materials["m"].edgeRadius = 0;
    EXPECT_NEAR(shot(scene).at(15, 8).r, 0.0995, 0.002);
}

}  // namespace
}  // namespace lucida::test
